// Has TFHE-rs itself write the files of tfhe_rs/: tiny, insecure keys, each followed by what it encrypts.
'use strict';
const fs = require('node:fs'), tfhe = require('node-tfhe');
const { clientKey, published } = require('../../tfhe_rs/keys.js');

const LIMIT = 1n << 30n;
const tiny = { ...published.classic, n: 2, N: 64, lwe: 30, glwe: 10, ks: [8, 2], base: 2, dedicated: 64, extra: 2 };
const save = (name, ...objects) =>
    fs.writeFileSync(`${__dirname}/tfhe_rs/${name}`, Buffer.concat(objects.map(x => x.safe_serialize(LIMIT))));
const load = (set, options) => tfhe.TfheClientKey.safe_deserialize(clientKey({ ...tiny, ...set }, options), LIMIT);
const server = key => tfhe.TfheCompressedServerKey.new(key);

function list(key, build) {
    const builder = tfhe.CompactCiphertextList.builder(tfhe.TfheCompactPublicKey.new(key));
    builder.push_u2(2);
    builder.push_boolean(true);
    return builder[build]();
}

const classic = load({}, { tag: 'tag' }), grouped = load({ g: 2, glwe: 1e-16 }), cast = load({}, { cast: 'small' });
const ks32 = load({ ks32: true, lwe: 2 }), extras = load({}, { extras: true });
save('classic', classic, server(classic), tfhe.FheUint2.encrypt_with_client_key(2, classic),
    tfhe.CompressedFheBool.encrypt_with_client_key(true, classic));
save('grouped', grouped, server(grouped), tfhe.CompressedFheInt2.encrypt_with_client_key(-1, grouped));
save('ks32', ks32, server(ks32), tfhe.FheBool.encrypt_with_client_key(true, ks32));
save('cast', cast, server(cast), tfhe.TfheCompressedCompactPublicKey.new(cast), list(cast, 'build_packed'));
save('public', classic, tfhe.TfheCompactPublicKey.new(classic), list(classic, 'build'));
save('extras', extras, server(extras));
save('keyless', tfhe.FheInt2.encrypt_with_client_key(1, classic), list(cast, 'build'), server(classic));
