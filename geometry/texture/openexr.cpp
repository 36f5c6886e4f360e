#include "geometry/texture/openexr.h"

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfFramesPerSecond.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <ImfStringAttribute.h>
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace {

/* Callers run side by side, so the library is to start no threads of its own. */
constexpr int THREAD_COUNT = 0;
/* A frame can render in less time than the usual level takes to pack its passes. */
constexpr int ZIP_LEVEL = 1;

/* A lamp that is too bright for a half must not become an infinity. */
half to_half(float value) {
    constexpr float greatest = HALF_MAX;
    return std::isfinite(value) ? std::min(std::max(value, -greatest), greatest) : value;
}

class memory_stream : public Imf::IStream {
  public:
    memory_stream(const char *file, size_t file_size)
        : Imf::IStream(""), bytes(file), size(file_size) {
    }
    bool read(char *target, int count) override {
        if (count < 0 || position > size || static_cast<uint64_t>(count) > size - position)
            throw Iex::InputExc("the file is cut short"); // NOLINT(cert-err60-cpp): the library's
        std::memcpy(target, bytes + position, static_cast<size_t>(count));
        position += static_cast<uint64_t>(count);
        return position < size;
    }
    uint64_t tellg() override {
        return position;
    }
    void seekg(uint64_t target) override {
        position = target;
    }

  private:
    const char *bytes;
    uint64_t size, position = 0;
};

/* The library puts the stream's name, which is empty here, before the cause. */
const char *cause_of(const std::exception &failure) {
    const char *name = std::strstr(failure.what(), "\"\". ");
    return name ? name + std::strlen("\"\". ") : failure.what();
}

template <typename function>
bool attempt(error_kind kind, const char *what, place blamed, error *err, function work) {
    try {
        work();
        return true;
    } catch (const std::bad_alloc &) {
        return error_out_of_memory(err);
    } catch (const std::exception &failure) {
        error_set(err, kind, blamed, "%s: %s", what, cause_of(failure));
    }
    /* The cause may quote bytes of the file. */
    for (char *byte = err->cause; *byte; byte++)
        if (*byte < ' ' || *byte > '~')
            *byte = ' ';
    return false;
}

template <typename function> bool attempt_reading(place blamed, error *err, function work) {
    return attempt(ERROR_INPUT, "cannot read the image", blamed, err, work);
}

exr_window window_of(const Imath::Box2i &box) {
    return {box.min.x, box.min.y, int64_t{box.max.x} - box.min.x + 1,
            int64_t{box.max.y} - box.min.y + 1};
}

exr_part describe(const Imf::Header &header, std::vector<const char *> &names) {
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel)
        names.push_back(channel.name());
    bool is_tiled = header.hasTileDescription();
    return {window_of(header.displayWindow()),
            window_of(header.dataWindow()),
            is_tiled ? header.tileDescription().xSize : 1,
            is_tiled ? header.tileDescription().ySize : 1,
            names.data(),
            names.size()};
}

/* The library converts between types only when it reads. */
Imf::Slice slice_of(const exr_channel &channel, const Imath::Box2i &window,
                    std::vector<half> &halves) {
    if (!channel.is_half)
        return Imf::Slice::Make(Imf::FLOAT, channel.values, window, channel.stride * sizeof(float));
    exr_window extent = window_of(window);
    halves.resize(static_cast<size_t>(extent.width * extent.height));
    for (size_t index = 0; index < halves.size(); index++)
        halves[index] = to_half(channel.values[index * channel.stride]);
    return Imf::Slice::Make(Imf::HALF, halves.data(), window, sizeof(half));
}

void describe_frame(const exr_output &output, Imf::Header &header) {
    Imf::addChromaticities(header, Imf::Chromaticities());
    Imf::addFramesPerSecond(header, Imf::guessExactFps(output.frames_per_second));
    Imf::addWorldToCamera(header, Imath::M44f(output.camera->world_to_camera));
    Imf::addWorldToNDC(header, Imath::M44f(output.camera->world_to_ndc));
}

void write(const exr_output &output, Imf::OStream &stream) {
    Imf::Header header(static_cast<int>(output.width), static_cast<int>(output.height));
    header.compression() = Imf::ZIP_COMPRESSION;
    header.zipCompressionLevel() = ZIP_LEVEL;
    if (output.camera)
        describe_frame(output, header);
    for (size_t index = 0; index < output.attribute_count; index++)
        header.insert(output.attributes[index].name,
                      Imf::StringAttribute(output.attributes[index].text));
    Imf::FrameBuffer slices;
    std::vector<std::vector<half>> halves(output.channel_count);
    for (size_t index = 0; index < output.channel_count; index++) {
        const exr_channel &channel = output.channels[index];
        Imf::Slice slice = slice_of(channel, header.dataWindow(), halves[index]);
        header.channels().insert(channel.name, Imf::Channel(slice.type));
        slices.insert(channel.name, slice);
    }
    Imf::OutputFile file(stream, header, THREAD_COUNT);
    file.setFrameBuffer(slices);
    file.writePixels(static_cast<int>(output.height));
}

} // namespace

struct exr_input {
    exr_input(const char *bytes, size_t size, place file_place, error *file_err)
        : stream(bytes, size), file(stream, THREAD_COUNT), blamed(file_place), err(file_err),
          names(static_cast<size_t>(file.parts())) {
        for (size_t index = 0; index < names.size(); index++)
            parts.push_back(describe(file.header(static_cast<int>(index)), names[index]));
    }

    memory_stream stream;
    Imf::MultiPartInputFile file;
    place blamed;
    error *err;
    std::vector<std::vector<const char *>> names;
    std::vector<exr_part> parts;
};

exr_input *exr_open(const char *bytes, size_t size, struct place place, error *err) {
    exr_input *input = nullptr;
    attempt_reading(place, err, [&] { input = new exr_input(bytes, size, place, err); });
    return input;
}

void exr_close(exr_input *input) {
    delete input;
}

const exr_part *exr_parts(const exr_input *input, size_t *count) {
    *count = input->parts.size();
    return input->parts.data();
}

// NOLINTNEXTLINE(readability-non-const-parameter): a slice takes a const pointer, and writes there
bool exr_read(exr_input *input, size_t part_index, const char *const names[4], float *rgba) {
    return attempt_reading(input->blamed, input->err, [&] {
        Imf::InputPart part(input->file, static_cast<int>(part_index));
        const Imath::Box2i &window = part.header().dataWindow();
        Imf::FrameBuffer slices;
        for (int index = 0; index < 4; index++)
            if (names[index])
                slices.insert(names[index],
                              Imf::Slice::Make(Imf::FLOAT, rgba + index, window, 4 * sizeof *rgba));
        part.setFrameBuffer(slices);
        part.readPixels(window.min.y, window.max.y);
    });
}

bool exr_read_chroma(exr_input *input, float *rgba) {
    return attempt_reading(input->blamed, input->err, [&] {
        input->stream.seekg(0);
        Imf::RgbaInputFile file(input->stream, THREAD_COUNT);
        const Imath::Box2i &window = file.dataWindow();
        std::vector<Imf::Rgba> row(static_cast<size_t>(window_of(window).width));
        char *origin = Imf::Slice::Make(Imf::HALF, row.data(), Imath::V2i(window.min.x, 0), 1, 1,
                                        sizeof(Imf::Rgba))
                           .base;
        file.setFrameBuffer(reinterpret_cast<Imf::Rgba *>(origin), 1, 0);
        for (int y = window.min.y; y <= window.max.y; y++) {
            file.readPixels(y);
            for (const Imf::Rgba &pixel : row)
                for (half value : {pixel.r, pixel.g, pixel.b, pixel.a})
                    *rgba++ = value;
        }
    });
}

char *exr_encode(const exr_output *output, size_t *size, struct place place, error *err) {
    char *bytes = nullptr;
    attempt(ERROR_SYSTEM, "cannot encode", place, err, [&] {
        Imf::StdOSStream stream;
        write(*output, stream);
        std::string file = stream.str();
        *size = file.size();
        bytes = static_cast<char *>(std::malloc(*size));
        if (!bytes)
            throw std::bad_alloc();
        std::memcpy(bytes, file.data(), *size);
    });
    return bytes;
}
