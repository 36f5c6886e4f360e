#include "render/app/report/page.h"

#include "render/app/report/document.h"
#include "render/app/report/heat.h"

// clang-format off
static const char layout_style[] =
    ":root { color-scheme: light dark; --page: #f5f4f0; --card: #fff; --ink: #22242a;\n"
    "  --faint: #686c76; --line: #e2e0d9; --accent: #2a62c9; --good: #1b7a44; --bad: #c22f2f }\n"
    "@media (prefers-color-scheme: dark) { :root { --page: #15161a; --card: #1e2026; --ink: #e7e7ea;\n"
    "  --faint: #9b9faa; --line: #32353e; --accent: #7fabff; --good: #5ccb8c; --bad: #ff7f78 } }\n"
    "* { box-sizing: border-box }\n"
    "[hidden] { display: none !important }\n"
    "body { max-width: 1180px; margin: auto; padding: 28px 20px; background: var(--page);\n"
    "  color: var(--ink); font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere }\n"
    "h1 { margin: 0; font-size: 26px } h2 { margin: 0 0 12px; font-size: 17px }\n"
    "a { color: var(--accent) } code { font-size: 13px }\n"
    "header p, .note, small { color: var(--faint) } header p { margin: 4px 0 0 }\n"
    ".note { margin: 12px 0 0; font-size: 13px } small { display: block; font-size: 13px }\n"
    "section, .verdict, .figures div { background: var(--card); border: 1px solid var(--line);\n"
    "  border-radius: 8px }\n"
    "section, .verdict { margin-top: 16px; padding: 16px 20px }\n"
    ".verdict { border-left: 5px solid } .verdict b, .figures b { font-size: 18px }\n"
    ".passed { color: var(--good) } .failed { color: var(--bad) } \n"
    ".updated, .plain { color: var(--accent) }\n"
    ".figures { display: flex; flex-wrap: wrap; gap: 10px; margin-top: 16px }\n"
    ".figures div { flex: auto; padding: 10px 14px }\n"
    ".scroll { max-height: 640px; overflow: auto }\n"
    "table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }\n"
    "thead { position: sticky; top: 0; background: var(--card); color: var(--faint); font-size: 13px }\n"
    "th, td { padding: 5px 10px; text-align: right; white-space: nowrap }\n"
    "th:first-child, td:first-child { min-width: 170px; text-align: left; white-space: normal }\n"
    ".verdict b::first-letter { text-transform: uppercase }\n"
    ".verdict b { display: block } .controls h2 { margin: 0; color: var(--ink) }\n"
    "tbody tr { border-top: 1px solid var(--line) } td.failed { font-weight: 600 }\n"
    "[data-view] { cursor: pointer } tbody tr:hover { background: #8881 }\n"
    "tbody tr.chosen { background: #4a86f022; box-shadow: inset 3px 0 var(--accent) }\n"
    ".badge { padding: 1px 9px; border: 1px solid; border-radius: 12px; font-size: 12px }\n";

static const char picture_style[] =
    ".controls { display: flex; flex-wrap: wrap; gap: 8px 18px; align-items: center;\n"
    "  margin-bottom: 12px; color: var(--faint) }\n"
    "select { max-width: 260px; padding: 4px; font: inherit }\n"
    "#frame { max-height: 73vh; overflow: auto; background: #101114; border-radius: 6px }\n"
    "#stage { display: grid; margin: auto; position: relative; user-select: none;\n"
    "  touch-action: pan-y; cursor: ew-resize }\n"
    "#stage img { grid-area: 1/1; width: 100%; image-rendering: pixelated; pointer-events: none }\n"
    "#stage.shrunk img { image-rendering: auto }\n"
    "#left { clip-path: inset(0 calc(100% - var(--wipe)) 0 0) }\n"
    "#edge { position: absolute; inset: 0 auto 0 calc(var(--wipe) - 1px); width: 1px; background: #fff;\n"
    "  box-shadow: 0 0 3px #000 }\n"
    ".sides { display: flex; gap: 16px; margin-top: 8px; font-size: 13px }\n"
    ".sides * { flex: 1 } #wipe { flex: 2 } #right-name { text-align: right }\n"
    ".legend { display: flex; flex-wrap: wrap; justify-content: space-between; width: 240px;\n"
    "  margin-left: auto; color: var(--faint); font-size: 11px }\n"
    ".legend div { width: 100%; height: 9px; border-radius: 3px }\n"
    ".gallery { display: grid; grid-template-columns: repeat(auto-fill, minmax(230px, 1fr)); gap: 14px }\n"
    "figure { margin: 0; font-size: 13px } figure img { display: block; width: 100%; border-radius: 5px }\n"
    "figcaption { display: flex; justify-content: space-between; padding-top: 3px }\n"
    "svg { width: 100%; font-size: 12px } svg text { fill: var(--faint) }\n"
    "svg line { stroke: var(--line) } svg polyline { fill: none; stroke: var(--faint); opacity: .5 }\n"
    "svg line.limit { stroke: currentColor; stroke-dasharray: 5 4 }\n"
    "svg circle { fill: currentColor } svg [data-view] text { fill: var(--ink) }\n"
    "svg .chosen circle { stroke: currentColor; stroke-width: 9; stroke-opacity: .3 }\n";

static const char viewer_script[] =
    "const byId = id => document.getElementById(id);\n"
    "const rows = [...document.querySelectorAll('tr[data-view]')];\n"
    "const [first, second, stage, wipe] = ['first', 'second', 'stage', 'wipe'].map(byId);\n"
    "const rowOf = select => rows[select.selectedIndex].dataset;\n"
    "function put(side, link, name) {\n"
    "  byId(side).hidden = !link;\n"
    "  if (link) byId(side).src = link;\n"
    "  byId(side + '-name').textContent = name + (link ? '' : ' (none)');\n"
    "}\n"
    "function resize() {\n"
    "  const shown = byId(byId('left').hidden ? 'right' : 'left'), zoom = +byId('zoom').value;\n"
    "  const aspect = shown.naturalWidth / shown.naturalHeight;\n"
    "  stage.style.width = zoom ? `${zoom * shown.naturalWidth}px` : `min(100%, ${72 * aspect}vh)`;\n"
    "  stage.classList.toggle('shrunk', stage.clientWidth < 2 * shown.naturalWidth && !zoom);\n"
    "}\n"
    "function slide() {\n"
    "  const share = byId('right').hidden ? 100 : byId('left').hidden ? 0 : wipe.value;\n"
    "  stage.style.setProperty('--wipe', share + '%');\n"
    "}\n"
    "function show() {\n"
    "  const row = rowOf(first), other = second && rowOf(second), isHeat = byId('heat').checked;\n"
    "  put('left', row.picture, row.name);\n"
    "  if (isHeat) put('right', row.heat, 'its error');\n"
    "  else put('right', other ? other.picture : row.reference, other ? other.name : 'reference');\n"
    "  if (second) second.disabled = isHeat;\n"
    "  for (const item of document.querySelectorAll('[data-view]'))\n"
    "    item.classList.toggle('chosen', item.dataset.view == row.view);\n"
    "  slide();\n"
    "  resize();\n"
    "}\n"
    "function drag(event) {\n"
    "  if (event.buttons != 1) return;\n"
    "  const box = stage.getBoundingClientRect();\n"
    "  wipe.value = 100 * (event.clientX - box.left) / box.width;\n"
    "  slide();\n"
    "}\n"
    "for (const row of rows)\n"
    "  for (const select of [first, second]) select?.add(new Option(row.dataset.name));\n"
    "first.selectedIndex = Math.max(0, rows.findIndex(row => 'first' in row.dataset));\n"
    "if (second) second.selectedIndex = rows.length - 1;\n"
    "document.onclick = event => {\n"
    "  const item = event.target.closest('[data-view]');\n"
    "  if (!item) return;\n"
    "  first.selectedIndex = rows.findIndex(row => row.dataset.view == item.dataset.view);\n"
    "  if (item.tagName == 'FIGURE') byId('heat').checked = true;\n"
    "  show();\n"
    "  byId('viewer').scrollIntoView({block: 'nearest'});\n"
    "};\n"
    "byId('viewer').hidden = false;\n"
    "byId('viewer').oninput = show;\n"
    "byId('left').onload = byId('right').onload = resize;\n"
    "stage.onpointerdown = stage.onpointermove = drag;\n"
    "show();\n";
// clang-format on

void page_begin(FILE *stream, const char *title, const char *subtitle_markup,
                const char *const *texts) {
    document_print(stream,
                   "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
                   "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
                   "<link rel=icon href=\"data:,\">\n<style>\n%s%s</style>\n",
                   layout_style, picture_style);
    document_fill(stream, "<title>{} - Patchlight</title>\n<header><h1>{}</h1><p>",
                  TEXTS(title, title));
    document_fill(stream, subtitle_markup, texts);
    document_print(stream, "</header>\n");
}

void page_verdict(FILE *stream, bool is_good, const char *headline, const char *remark) {
    document_fill(stream, "<div class=\"verdict {}\"><b>{}</b><small>{}</small></div>\n",
                  TEXTS(is_good ? "passed" : "failed", headline, remark));
}

void page_figure(FILE *stream, const char *title, const char *value) {
    document_fill(stream, "<div><small>{}</small><b>{}</b></div>\n", TEXTS(title, value));
}

void page_row(FILE *stream, struct view view) {
    document_print(stream, "<tr data-view=%zu%s", view.number,
                   view.is_first_shown ? " data-first" : "");
    document_fill(
        stream,
        " data-name=\"{}\" data-picture=\"{}\" data-reference=\"{}\" data-heat=\"{}\">"
        "<td>{}<small>{}</small>",
        TEXTS(view.name, view.picture, view.reference, view.heat, view.name, view.remark));
}

void page_cell(FILE *stream, const char *text, bool is_bad) {
    document_fill(stream, is_bad ? "<td class=failed>{}" : "<td>{}", TEXTS(text));
}

void page_viewer(FILE *stream, bool chooses_both) {
    document_print(stream,
                   "<section id=viewer hidden><h2>Side by side</h2><div class=controls>\n"
                   "<label>Show <select id=first></select></label>\n%s"
                   "<label>Zoom <select id=zoom><option value=0>fit<option value=1>1&times;"
                   "<option value=2>2&times;<option value=4>4&times;<option "
                   "value=8>8&times;</select></label>\n"
                   "<label><input type=checkbox id=heat> Heat map</label>\n",
                   chooses_both ? "<label>against <select id=second></select></label>\n" : "");
    heat_write_legend(stream);
    document_print(stream,
                   "</div><div id=frame><div id=stage><img id=right alt=\"right of the wipe\">"
                   "<img id=left alt=\"left of the wipe\"><div id=edge></div></div></div>\n"
                   "<div class=sides><span id=left-name></span>"
                   "<input type=range id=wipe step=0.5 value=50 aria-label=Wipe>"
                   "<span id=right-name></span></div></section>\n");
}

void page_end(FILE *stream) {
    document_print(stream, "<script>\n%s</script>\n</html>\n", viewer_script);
}
