# shellcheck shell=bash
# What the tests of the command share.
# shellcheck source=tests/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../package/common.sh"

squares=0,1,4,9,0,9,4,1,0,1,4,9,0,9,4,1
# shellcheck disable=SC2034 # for the scripts that read this one
every_graph=$root/tests/unit/files/format1/every.graph

tfhex() { "$build/tfhex" "$@"; }

keys() { tfhex keygen --params "${1-insecure-test}" --secret secret --eval eval "${@:2}"; }

# small_keys [OPTION]...: for a set with rows of 2 KiB and a key of 100 KiB, which is quick.
small_keys() {
    printf '%s\n' insecure=yes lwe_dimension=4 glwe_dimension=1 polynomial_size=256 'lwe_noise=tuniform 30' \
        'glwe_noise=tuniform 10' pbs_base_log=23 pbs_level=1 ks_base_log=3 ks_level=6 message_modulus=4 \
        carry_modulus=4 >small.params
    keys small.params "$@"
}

# holds FILE VALUES [OPTION]
holds() {
    local values
    values=$(tfhex decrypt --secret secret "${@:3}" "$1" | paste -sd ' ')
    [[ $values == "$2" ]] || fail "$1 holds $values, not $2"
}

# refused STATUS WORDS ARGUMENT...: it says so on stderr, prints nothing else, and changes no file.
refused() {
    local status=0 before message
    : >stdout
    before=$(find . -type f -exec cksum {} +)
    message=$(tfhex "${@:3}" 2>&1 >stdout) || status=$?
    [[ $status == "$1" && $message == *"$2"* ]] || fail "tfhex ${*:3}: wanted $1 \"$2\", got $status \"$message\""
    [[ $(find . -type f -exec cksum {} +) == "$before" ]] || fail "tfhex ${*:3} printed something or changed a file"
}

# key_bytes FILE: the least memory cap under which ./eval opens on the CPU. It is too little to look up the FILE.
# Once the key opens, the first line names the chosen device, and the pattern stops matching.
key_bytes() {
    local cap=1 more='^tfhex: ([0-9]+) bytes more .* ([0-9]+) are in use'
    local lookup=(lookup --eval eval --table "$squares" --out out "$1")
    while [[ $(CUDA_VISIBLE_DEVICES='' tfhex "${lookup[@]}" --memory $cap 2>&1) =~ $more ]]; do
        cap=$((BASH_REMATCH[1] + BASH_REMATCH[2]))
    done
    echo $cap
}

# put FILE ARGUMENT...: encrypts to it.
put() { tfhex encrypt --secret secret --out "$@"; }

# adder: a netlist of the inputs a and b of 2 bits, and the outputs a + b of 3 bits and a & b of 2.
adder() {
    printf '%s\n' '9 13' '2 2 2' '2 3 2' '' '2 1 0 2 11 AND' '2 1 1 3 12 AND' '2 1 0 2 8 XOR' '2 1 1 3 4 XOR' \
        '2 1 4 11 9 XOR' '2 1 4 11 5 AND' '1 1 5 6 INV' '1 1 6 7 INV' '2 1 7 12 10 XOR'
}
