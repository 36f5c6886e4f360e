#!/bin/bash
# Two ranks on two hosts, over TCP. The hosts are network namespaces that are joined by one virtual
# cable and reach nothing else. Needs root. Run by `make test-network`, which sets PATCHLIGHT.
set -euo pipefail
trap 'echo "$0:$LINENO: failed: $BASH_COMMAND" >&2' ERR
[ "$(id -u)" = 0 ] || { echo "$0: only root can make network namespaces" >&2; exit 1; }

near=patchlight-$$-near far=patchlight-$$-far
scratch=$(mktemp -d)
trap 'ip netns delete "$near"; ip netns delete "$far"; rm -rf "$scratch"' EXIT
cd "$scratch"

ip netns add "$near"
ip netns add "$far"
ip -n "$near" link add cable type veth peer name cable netns "$far"
ip -n "$near" address add 192.0.2.1/24 dev cable
ip -n "$far" address add 192.0.2.2/24 dev cable
for host in "$near" "$far"; do
    ip -n "$host" link set lo up
    ip -n "$host" link set cable up
done

# mpirun calls this in place of ssh, with a host and a command line.
cat >login <<END
#!/bin/sh
shift
exec ip netns exec $far unshare --uts sh -c "hostname far; \$*"
END
chmod +x login

cat >a.movie <<'END'
A block slides over a floor
24
image 48 32
sky 0.5 0.7 1
object floor quad
size 6
object block cube
key 0 at -1 0 0.5
key 1 at 1 0 0.5
object view camera
at 0 -7 4
END

render=("$PATCHLIGHT" render a.movie --quality draft --threads 1 --quiet)

# Each rank gets its own last arguments, which shows who did what.
on_both_hosts() {
    timeout 300 ip netns exec "$near" mpirun --allow-run-as-root --bind-to none \
        --mca plm_rsh_agent "$scratch/login" --mca pml ob1 --mca btl self,tcp \
        --mca btl_tcp_if_include cable --mca oob_tcp_if_include cable \
        -n 1 --host 192.0.2.1 "${render[@]}" --mpi $1 : \
        -n 1 --host 192.0.2.2 "${render[@]}" --mpi $2
}

"${render[@]}" -o whole
on_both_hosts '-o near' '-o far'
echo "Frames by host: $(ls near | wc -l) and $(ls far | wc -l);" \
    "bytes from the far one: $(ip netns exec "$far" cat /sys/class/net/cable/statistics/tx_bytes)."
test "$(ls near | wc -l)" -gt 0
test "$(ls far | wc -l)" -gt 0
test "$(find near far -name '*.png' | wc -l)" = 24
cp -r far/. near
diff -r whole near

rm near/frame_001?.png
on_both_hosts '-o near --resume' '-o near --resume'
diff -r whole near

mkdir full
for frame in whole/*.png; do ln -s /dev/full "full/${frame#whole/}"; done
status=0
on_both_hosts '-o other' '-o full' 2>errors || status=$?
test "$status" = 3
grep -q 'error: cannot write: No space left' errors
echo 'Two hosts make the bytes of one, resume, and end together on an error.'
