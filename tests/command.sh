# shellcheck shell=bash
# What the tests of the command share.
# shellcheck source=tests/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/package/common.sh"

# shellcheck disable=SC2034 # it is for those that source this
squares=0,1,4,9,0,9,4,1,0,1,4,9,0,9,4,1

tfhex() { "$build/tfhex" "$@"; }

keys() { tfhex keygen --params "${1-insecure-test}" --secret secret --eval eval "${@:2}"; }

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

# put FILE ARGUMENT...: encrypts to it.
put() { tfhex encrypt --secret secret --out "$@"; }

# adder: a netlist of the inputs a and b of 2 bits, and the outputs a + b of 3 bits and a & b of 2.
adder() {
    printf '%s\n' '9 13' '2 2 2' '2 3 2' '' '2 1 0 2 11 AND' '2 1 1 3 12 AND' '2 1 0 2 8 XOR' '2 1 1 3 4 XOR' \
        '2 1 4 11 9 XOR' '2 1 4 11 5 AND' '1 1 5 6 INV' '1 1 6 7 INV' '2 1 7 12 10 XOR'
}
