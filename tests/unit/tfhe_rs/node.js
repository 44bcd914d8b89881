// node node.js SERVER COMMAND SAVE-GRAPH
//
// The real TFHE-rs, as npm's node-tfhe, is the client: it makes the keys, encrypts and decrypts. SERVER (server.c) and
// COMMAND (tfhex) compute in processes of their own. Keys have a short small key unless TFHEX_TEST_LARGE is set.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { spawnSync } = require('node:child_process');
const { test } = require('node:test');
const { bytes, marks, u64, string, published, clientKey, setFile } = require('./keys.js');

let tfhe;
try {
    tfhe = require('node-tfhe');
} catch {
    console.log('skipped: node-tfhe 1.7.0 is not on NODE_PATH; ./run test installs it');
    process.exit(77);
}

const [serverProgram, commandProgram, saveGraph] = process.argv.slice(2)
    .map(path => require('node:path').resolve(path));
const large = !!process.env.TFHEX_TEST_LARGE;
const LIMIT = 1n << 31n;
const work = fs.mkdtempSync(`${require('node:os').tmpdir()}/tfhex-`);
process.chdir(work);
process.on('exit', () => fs.rmSync(work, { recursive: true }));

function save(path, object) {
    fs.writeFileSync(path, object.safe_serialize ? object.safe_serialize(LIMIT) : object);
    return path;
}
const load = (type, path) => tfhe[type].safe_deserialize(fs.readFileSync(path), LIMIT);

function run(program, args, refusal) {
    const { status, stdout, stderr } = spawnSync(program, args, { encoding: 'utf8' });
    assert.equal(status, refusal ? 1 : 0, `${args.join(' ')}: ${stderr}`);
    if (refusal) assert.match(stderr, refusal);
    return stdout;
}
const tfhex = (line, refusal) => run(commandProgram, line.split(' '), refusal);

// Writes client.key, server.key and, for a shortened set, the file that describes it.
function client(set, options, shorten = !large) {
    set = shorten ? { ...set, n: 12 } : set;
    const key = tfhe.TfheClientKey.safe_deserialize(clientKey(set, options), LIMIT);
    save('client.key', key);
    save('server.key', tfhe.TfheCompressedServerKey.new(key));
    const described = shorten ? save('set.params', setFile(set)) : '-';
    return { key, serve: (paths, refusal) => run(serverProgram, ['auto', 'server.key', described, ...paths], refusal) };
}

// The library takes narrow values as numbers and wide ones as BigInt.
const width = type => Number(type.match(/\d+$/)?.[0] ?? 1);
const encrypt = (type, value, key) =>
    tfhe[type].encrypt_with_client_key(typeof value === 'bigint' && width(type) <= 32 ? Number(value) : value, key);
function inverse(type, value) {
    if (type.endsWith('Bool')) return !value;
    return type.includes('Uint') ? BigInt.asUintN(width(type), ~value) : ~value;
}

// A conformant file differs from a fresh encryption of the same type only in its words.
function expectValue(path, type, value, key) {
    const found = load(type, path).decrypt(key);
    assert.equal(typeof found === 'number' ? BigInt(found) : found, value, `${path}, an ${type}`);
    const ours = fs.readFileSync(path), fresh = Buffer.from(encrypt(type, value, key).safe_serialize(LIMIT));
    const withoutWords = file => // arrays of 2,049 or 4,097 words
        file.toString('latin1').replace(/\x01(?:\x08\0{6}[^]{16392}|\x10\0{6}[^]{32776})/g, '');
    assert.equal(withoutWords(ours), withoutWords(fresh));
}

const samples = [['FheBool', true], ['CompressedFheBool', false], ['FheUint8', 180n], ['CompressedFheUint4', 9n],
    ['FheInt6', -27n], ['CompressedFheInt2', 1n]];

function invertsSamples({ key, serve }, values = samples) {
    const report = serve(values.map(([type, value]) => save(type, encrypt(type, value, key))));
    for (const [type, value] of values)
        expectValue(`${type}.0`, type.replace('Compressed', ''), inverse(type, value), key);
    return report;
}

function invertsLists({ key, serve }) {
    const publicKey = tfhe.TfheCompactPublicKey.new(key);
    const builder = tfhe.CompactCiphertextList.builder(publicKey);
    builder.push_boolean(true);
    builder.push_u8(180);
    builder.push_i4(-3);
    builder.push_boolean(false);
    serve([save('packed', builder.build_packed()), save('plain', builder.build())]);
    for (const path of ['packed', 'plain'])
        [['FheBool', false], ['FheUint8', 75n], ['FheInt4', 2n], ['FheBool', true]].forEach(([type, value], i) =>
            expectValue(`${path}.${i}`, type, value, key));
}

const builtIn = { classic: '4bit', gaussian: '4bit-gaussian', ks32: '4bit', group4: '4bit-group4', bits: '2bit' };
for (const [name, set] of Object.entries(published))
    test(`a ${name} key computes on every type`, () => {
        const party = client(set, { tag: name });
        assert.match(invertsSamples(party), new RegExp(`^${large ? builtIn[name] ?? 'tfhe-rs' : 'custom'} on`));
        invertsLists(party);
    });

test('integers have any width', () =>
    invertsSamples(client(published.classic, {}, true), [['FheUint64', 0x0123456789abcdefn],
        ['FheInt160', -(3n ** 99n)], ['CompressedFheUint512', 7n ** 180n]]));

for (const name of ['classic', 'ks32', 'group4'])
    for (const cast of ['small', 'large'])
        test(`a ${name} key casts lists to the ${cast} key`, () =>
            invertsLists(client(published[name], { cast, extras: cast === 'small' }, !large || name === 'group4')));

test('a seed may be derived, and start anywhere', () => {
    const { key, serve } = client(published.classic, {}, true);
    const file = Buffer.from(encrypt('CompressedFheBool', true, key).safe_serialize(LIMIT));
    const seed = file.indexOf(bytes(u64(2049), marks(1, 0, 0, 0, 0))) + 20;
    for (const origin of [[marks(0, 0), Buffer.alloc(16, 7)], [marks(1, 0), string('TFHE_Enc and 21 more bytes')]]) {
        save('seeded', bytes(file.subarray(0, seed), origin, marks(0, 0), u64(2n ** 64n - 9n), u64(5),
            marks(0), u64(11), file.subarray(seed + 60)));
        // Its value is now arbitrary. TFHE-rs expands it, and the two forms must give the same words.
        save('whole', load('CompressedFheBool', 'seeded').decompress());
        serve(['seeded', 'whole']);
        assert.deepEqual(fs.readFileSync('seeded.0'), fs.readFileSync('whole.0'));
    }
});

test('a file may leave out its versions', () => {
    const { key, serve } = client(published.ks32, {}, true);
    const words = encrypt('FheBool', true, key).safe_serialize(LIMIT).subarray(77, 85 + 2049 * 8);
    save('plain', bytes(string('0.5'), marks(1), string('0.1'), string('high_level_api::FheBool'), words,
        [0, 0, 64, 1, 1, 4, 4].map(u64), marks(1), u64(0), u64(0)));
    assert.equal(load('FheBool', 'plain').decrypt(key), true);
    serve(['plain']);
    expectValue('plain.0', 'FheBool', false, key);
});

test('what does not fit is refused by name', () => {
    const other = (set, tag) => tfhe.TfheClientKey.safe_deserialize(clientKey(set, { tag }), LIMIT);
    const { serve } = client(published.classic, { tag: 'ours' }, true);
    for (const [set, tag, refusal] of [['classic', 'theirs', /another tag/], ['ks32', 'ours', /KS32/],
        ['group2', 'ours', /dimension 4096/], ['bits', 'ours', /moduli 2 and 2/]])
        serve([save('other', encrypt('FheUint2', 1n, other(published[set], tag)))], refusal);
    run(serverProgram, ['cpu', 'server.key', '-'], /give its parameter set/);
    run(serverProgram, ['cpu', 'server.key', save('other.params', setFile(published.classic))], /n = 12/);

    const whole = fs.readFileSync('server.key');
    for (const size of [90, 50000, 70000, whole.length - 1]) {
        save('server.key', whole.subarray(0, size));
        serve([], /cut short/);
    }
    client({ ...published.classic, smallKey: true }, {}, true).serve([], /PBS_KS/);
});

test('the command computes on whole values', () => {
    const { key } = client(published.classic, { cast: 'small', tag: 'ab' }, true);
    const on = '--eval server.key --params set.params --out out';
    const put = (path, type, value) => save(path, encrypt(type, value, key));
    const prints = (path, text) => assert.equal(tfhex(`decrypt --secret client.key ${path}`), `${text}\n`);
    for (const [type, a, b, sum] of [['FheUint8', 180n, 77n, 1n], ['FheInt8', -100n, -28n, -128n],
        ['FheInt4', 7n, -7n, 0n], ['FheUint128', 2n ** 127n - 1n, 1n, 2n ** 127n],
        ['FheInt256', -(10n ** 70n), 1n, 1n - 10n ** 70n]]) {
        tfhex(`add ${on} ${put('a', type, a)} ${put('b', `Compressed${type}`, b)}`);
        expectValue('out', type, sum, key);
        prints('out', sum);
    }
    for (const [type, ...inputs] of [['FheUint2', 3n], ['FheUint4', 0n, 14n], ['FheInt6', -32n, 21n],
        ['FheUint8', 180n, 255n], ...(large ? [['FheUint12', 2901n]] : [])]) {
        const bits = width(type), f = x => BigInt.asUintN(bits, x * x * x + 37n * x + 5n);
        save('table', Array.from({ length: 2 ** bits }, (_, x) => f(BigInt(x))).join('\n'));
        for (const x of inputs) {
            tfhex(`lookup ${on} --table ./table ${put('a', type, x)}`);
            expectValue('out', type, type.includes('Int') ? BigInt.asIntN(bits, f(x)) : f(x), key);
        }
    }
    tfhex(`lookup ${on} --table 1,0 ${put('bool', 'FheBool', false)}`);
    expectValue('out', 'FheBool', true, key);
    tfhex('encrypt --secret client.key --type FheUint64 --out out 18446744073709551615');
    expectValue('out', 'FheUint64', 2n ** 64n - 1n, key);
    assert.match(tfhex('info out'), /value: FheUint64, 32 blocks\ntag: 6162/);

    // TFHE-rs leaves carries in a block if it is asked to. This one holds 5, and says that it could hold 6.
    const carried = Buffer.from(encrypt('FheUint4', 7n, key).safe_serialize(LIMIT)), body = 93 + 2048 * 8;
    carried.writeBigUInt64LE(BigInt.asUintN(64, carried.readBigUInt64LE(body) + (2n << 59n)), body);
    carried[body + 40] = 6;
    assert.equal(load('FheUint4', save('carried', carried)).decrypt(key), 9);
    prints('carried', 9);
    tfhex(`lookup ${on} --table ${[...Array(16).keys()].reverse()} carried`);
    expectValue('out', 'FheUint4', 6n, key);

    const compressed = tfhe.TfheCompressedCompactPublicKey.new(key);
    const builder = tfhe.CompactCiphertextList.builder(compressed.decompress());
    builder.push_i8(-3);
    tfhex(`add ${on} ${save('list', builder.build_packed())} list`);
    expectValue('out', 'FheInt8', -6n, key);
    builder.push_boolean(true);
    builder.push_u4(9);
    prints(save('list', builder.build_packed()), '-3\n1\n9');
    for (const publicKey of [compressed, compressed.decompress()]) {
        tfhex(`encrypt --public ${save('public.key', publicKey)} --params set.params --max 3 --out rows 1 2 3`);
        tfhex(`lookup ${on} --table 0,1,4,9 rows`);
        prints('out', '1\n4\n9');
    }

    fs.rmSync('out');
    put('a', 'FheUint8', 1n);
    tfhex('add --out out a a', /--eval/);
    tfhex(`add ${on} a ${put('b', 'FheInt8', 1n)}`, /an FheUint8 and an FheInt8/);
    tfhex(`add ${on} bool bool`, /no sum of FheBool/);
    tfhex(`add ${on} a rows`, /one format/);
    tfhex(`add ${on} list list`, /holds 3 values/);
    tfhex(`lookup ${on} --table 0,1,4,9 a`, /any of 256 values/);
    tfhex(`lookup ${on} --table 0,1 ${put('b', 'FheUint16', 1n)}`, /up to 12 bits/);
    tfhex('encrypt --secret client.key --type FheInt8 --out out 128', /127/);
    assert.ok(!fs.existsSync('out'));
    save('other.key', clientKey({ ...published.classic, n: 12 }, { tag: 'ab' }));
    tfhex('decrypt --secret other.key b', /right one|another key/);
    carried.writeBigUInt64LE(carried.readBigUInt64LE(body) ^ (1n << 56n), body); // too little to change the digit
    tfhex(`decrypt --secret client.key ${save('carried', carried)}`, /noisier than it says/);
});

test('the command multiplies two FheUint64, and has every kind of result', () => {
    const { key } = client(published.classic, { cast: 'small' });
    const set = large ? '' : ' --params set.params', on = `--eval server.key${set} --out out`;
    const put = (path, type, value) => save(path, encrypt(type, value, key));
    const prints = (path, text) => assert.equal(tfhex(`decrypt --secret client.key ${path}`), `${text}\n`);
    const [a, b] = [0xfedcba9876543211n, 0x0f1e2d3c4b5a6979n];
    tfhex(`calc mul ${on} ${put('a', 'FheUint64', a)} ${put('b', 'FheUint64', b)}`);
    expectValue('out', 'FheUint64', BigInt.asUintN(64, a * b), key);

    const publicKey = tfhe.TfheCompactPublicKey.new(key), builder = tfhe.CompactCiphertextList.builder(publicKey);
    builder.push_i4(7);
    tfhex(`calc sub ${on} --overflow flag ${put('a', 'CompressedFheInt4', -3n)} ${save('b', builder.build_packed())}`);
    expectValue('out', 'FheInt4', 6n, key);
    expectValue('flag', 'FheBool', true, key);
    tfhex(`calc select ${on} flag a --clear 1`);
    expectValue('out', 'FheInt4', -3n, key);
    tfhex(`calc ge ${on} a b`);
    expectValue('out', 'FheBool', false, key);
    tfhex(`calc cast ${on} --type u8 a`);
    expectValue('out', 'FheUint8', 253n, key);
    tfhex(`calc add ${on} a --clear 1,2`, /one value, not 2/);
    tfhex('encrypt --secret client.key --type FheInt8 --out out -128');
    expectValue('out', 'FheInt8', -128n, key);
    prints('--hex out', '-0x80');
    tfhex('encrypt --secret client.key --type FheUint128 --max 9 --out out 9');
    expectValue('out', 'FheUint128', 9n, key);

    // Vectors and the outputs of circuits and graphs are in our format, and a cast leads back to TFHE-rs's.
    tfhex(`encrypt --public ${save('public.key', publicKey)}${set} --type i4 --out ours -3 2`);
    tfhex(`calc mul ${on} ours ours`);
    prints('out', '-7\n4');
    tfhex(`calc add ${on} ours a`, /one format/);
    tfhex(`circuit ${on} ${save('netlist', '2 7\n2 4 1\n1 2\n\n2 1 0 4 5 XOR\n2 1 3 4 6 AND\n')} a flag`);
    tfhex(`calc cast ${on} --type FheUint2 out`);
    expectValue('out', 'FheUint2', 2n, key);
    const listed = tfhe.CompactCiphertextList.builder(publicKey);
    listed.push_u4(9);
    run(saveGraph, ['graph', '1']);
    tfhex(`run ${on} graph ${put('a', 'FheUint4', 12n)} ${save('b', listed.build_packed())}`);
    tfhex(`calc cast ${on} --type FheUint4 out`);
    expectValue('out', 'FheUint4', 5n, key);
});

test('a published set that misses the limit must be given, and an unknown one is assumed', { skip: !large }, () => {
    const gpu = { ...published.classic, n: 759, lwe: 50, ks: [3, 4], base: 2 };
    client(gpu);
    tfhex('info server.key', /2\^-48\.8/);
    tfhex(`info server.key --params ${save('set.params', `${setFile(gpu)}failure_log2 = -48`)}`);
    client({ ...gpu, n: 760, lwe: 49 });
    assert.match(tfhex('info server.key'), /params: tfhe-rs-assumed-noise\n/);
});

test('the default configuration works as it comes', () => {
    const key = tfhe.TfheClientKey.generate(tfhe.TfheConfigBuilder.default().build());
    save('server.key', tfhe.TfheCompressedServerKey.new(key));
    assert.match(tfhex('info server.key'), /params: 4bit\n/);
    tfhex(`add --eval server.key --out out ${save('a', encrypt('FheUint8', 200n, key))} a`);
    expectValue('out', 'FheUint8', 144n, key);
});
