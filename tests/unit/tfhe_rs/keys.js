// node-tfhe's constructors offer only classic sets, but it loads any ClientKey. So this writes those, with random bits.
'use strict';
const { randomBytes } = require('node:crypto');

const bytes = (...parts) => Buffer.concat(parts.flat(Infinity));
const scalar = (size, write) => value => {
    const buffer = Buffer.alloc(size);
    write(buffer, value);
    return buffer;
};
const u8 = scalar(1, (buffer, value) => buffer.writeUInt8(value));
const u32 = scalar(4, (buffer, value) => buffer.writeUInt32LE(value));
const u64 = scalar(8, (buffer, value) => buffer.writeBigUInt64LE(BigInt(value)));
const f64 = scalar(8, (buffer, value) => buffer.writeDoubleLE(value));
const marks = (...values) => values.map(u32); // versions and branches
const numbers = (...values) => values.map(value => [u32(0), u64(value)]);
const string = text => [u64(text.length), Buffer.from(text)];
const optional = part => (part ? [u8(1), part] : u8(0));
const modulus = bits => [u32(0), u64(0), u64(0), u64(bits)];
const noise = width => (width < 1 ? [marks(0, 0, 0), f64(width), f64(0)] : marks(0, 1, 0, width));
const secret = (count, size) =>
    [u32(0), u64(count), [...randomBytes(count)].map(x => [u8(x & 1), Buffer.alloc(size - 1)])];
const glweSecret = (k, N, size) => [secret(k * N, size), numbers(N)];

// Noise is a Gaussian deviation, or a TUniform bound. Gadgets are [base_log, levels].
const classic = { n: 918, k: 1, N: 2048, lwe: 45, glwe: 17, pbs: [23, 1], ks: [4, 4], base: 4, g: 1 };
const published = {
    classic,
    gaussian: { ...classic, n: 866, lwe: 2.046151696979124e-6, glwe: 2.845267479601915e-15, ks: [3, 5] },
    ks32: { ...classic, lwe: 13, ks32: true },
    group2: { ...classic, N: 4096, glwe: 3, pbs: [21, 1], ks: [3, 5], g: 2 },
    group3: { ...classic, n: 879, lwe: 46, pbs: [14, 2], ks: [2, 8], g: 3 },
    group4: { ...classic, n: 920, pbs: [22, 1], ks: [3, 5], g: 4 },
    bits: { ...classic, n: 879, k: 4, N: 512, lwe: 46, ks: [5, 3], base: 2 },
};

function parameters(set) {
    const common = [numbers(set.n, set.k, set.N), noise(set.lwe), noise(set.glwe),
        numbers(...set.pbs, ...set.ks, set.base, set.base, set.base + 1), f64(-128.2)];
    if (set.ks32) return [marks(1), common, modulus(32), modulus(64), marks(0, 2)];
    if (set.g > 1) return [marks(0, 1, 0), common, modulus(64), marks(0, 0), numbers(set.g), u8(0), u8(0)];
    return [marks(0, 0, 2), common, modulus(64), marks(0, set.smallKey ? 1 : 0, 0, 2), u8(0)];
}

const dedicatedSecret = ({ dedicated = 2048, ...set }, small) => [marks(0, 0), secret(dedicated, 8), marks(1),
    numbers(dedicated), noise(17), numbers(set.base, set.base), modulus(64), marks(1, 0, 0, 2, 0),
    numbers(...(small ? set.ks : [24, 1])), marks(0, +small)];

const compressionSecret = ({ g, extra = 256 }) => [marks(0, 0), glweSecret(1, extra, 8), marks(1, +(g > 1), 0),
    numbers(1, 23, 1, 4, extra, 1, extra, 12), noise(43), g > 1 ? numbers(g) : []];

const squashingSecret = ({ g, base, extra = 256 }) => [marks(0, 0), glweSecret(1, extra, 16), marks(2, +(g > 1), 0),
    numbers(1, extra), noise(30), numbers(24, 1), g > 1 ? numbers(g) : marks(0, 2), numbers(base, base), modulus(128),
    g > 1 ? u8(0) : []];

// `cast` is 'small' or 'large' for a dedicated public key, and `extras` adds the parts that a lookup does not need.
function clientKey(set, { cast, extras, tag = '' } = {}) {
    const small = () => secret(set.n, set.ks32 ? 4 : 8);
    return bytes(string('0.5'), u32(0), string('0.1'), string('high_level_api::ClientKey'),
        marks(1, 8, 0, 1, 0, +!!set.ks32, 0), glweSecret(set.k, set.N, 8), small(), parameters(set),
        optional(cast && dedicatedSecret(set, cast === 'small')), optional(extras && compressionSecret(set)),
        optional(extras && squashingSecret(set)), u8(0), u8(0),
        optional(extras && [marks(0, 0, 0, +!!set.ks32), small()]), u32(0), string(tag));
}

// The same set for tfhex, where a KS32 key's words are the top halves.
function setFile(set) {
    const distribution = (width, shift) => (width < 1 ? `gaussian ${width}` : `tuniform ${width + shift}`);
    return Object.entries({
        lwe_dimension: set.n, glwe_dimension: set.k, polynomial_size: set.N,
        lwe_noise: distribution(set.lwe, set.ks32 ? 32 : 0), glwe_noise: distribution(set.glwe, 0),
        pbs_base_log: set.pbs[0], pbs_level: set.pbs[1], ks_base_log: set.ks[0], ks_level: set.ks[1],
        message_modulus: set.base, carry_modulus: set.base, grouping: set.g, insecure: 'yes',
    }).map(([field, value]) => `${field} = ${value}\n`).join('');
}

module.exports = { bytes, marks, u64, string, published, clientKey, setFile };
