# tfhex-bench as a user meets it: its output, its JSON and its exit statuses.

function(bench status words)
    execute_process(COMMAND ${BENCH} ${ARGN} RESULT_VARIABLE got OUTPUT_VARIABLE output ERROR_VARIABLE output)
    if(NOT got STREQUAL status OR NOT output MATCHES "${words}")
        message(FATAL_ERROR "tfhex-bench ${ARGN}: wanted ${status} and \"${words}\", got ${got} and:\n${output}")
    endif()
endfunction()

function(expect_member name pattern)
    file(READ bench.json json)
    string(JSON value GET "${json}" results 1 ${name})
    if(NOT value MATCHES "^(${pattern})$")
        message(FATAL_ERROR "${name} is ${value}, not ${pattern}")
    endif()
endfunction()

foreach(op lookup bootstrap keyswitch)
    bench(0 "engine +exact.*${op} with insecure-test" --params insecure-test --engine exact --op ${op} --batch 1,5
        --runs 2 --json bench.json)
    expect_member(op ${op})
    expect_member(params insecure-test)
    expect_member(batch 5)
    if(op STREQUAL lookup) # a warm-up, two runs of two kinds, and a pipeline of eight
        expect_member(checked 65)
    else() # and a warm-up of two for the pipeline
        expect_member(checked 75)
    endif()
    if(op STREQUAL keyswitch)
        set(count 0)
    else()
        set(count 1)
    endif()
    expect_member(bootstraps ${count})
    expect_member(levels ${count})
    expect_member(wrong 0)
    expect_member(median_ms "[0-9.]*[1-9][0-9.]*")
    expect_member(pipelined_ms "[0-9.]*[1-9][0-9.]*")
    expect_member(per_second "[0-9.]*[1-9][0-9.]*")
endforeach()

foreach(op add lt select mul div transfer)
    bench(0 "${op} on i4, carries tree, with" --params insecure-test --op ${op} --type i4 --carries tree --batch 1,3
        --runs 1 --json bench.json)
    expect_member(op ${op})
    expect_member(type i4)
    expect_member(carries tree)
    expect_member(bootstraps "[1-9][0-9]*")
    expect_member(levels "[1-9][0-9]*")
    expect_member(checked 21) # a warm-up, a run of two kinds, and two pipelines of two
endforeach()
bench(0 "ledger on i4.* levels" --params insecure-test --op ledger --type i4 --batch 1 --runs 1)
bench(0 "div-clear on i12.* levels" --params insecure-test --op div-clear --type i12 --batch 2 --runs 1)
bench(2 "holds 1001" --op div-clear --type i10)
bench(0 "add on u64, carries auto, with" --params insecure-test --op add --batch 1 --runs 1)
bench(0 "engine +exact, reproducible" --params insecure-test --device cpu --reproducible --batch 1,5 --r 1)
bench(0 "select on u66" --params insecure-test --op select --type u66 --batch 1 --runs 1)

file(WRITE gates.txt "2 5\n2 1 2\n2 1 1\n\n2 1 0 1 3 AND\n2 1 3 2 4 XOR\n")
bench(0 "gates.txt with.*bootstraps each" --params insecure-test --circuit ./gates.txt --batch 1,9 --runs 1
    --json bench.json)
expect_member(op circuit)
expect_member(circuit gates.txt)
expect_member(bootstraps "[12]")
expect_member(levels "[12]")
bench(2 "not both" --op lookup --circuit gates.txt)
bench(3 "none.txt" --circuit none.txt)
bench(2 "--type is" --op add --type u256)
bench(2 "--type is" --op add --type 64)
bench(2 "do not make up" --op add --type u7)
bench(2 "on integers" --type u8)
bench(2 "ripple" --params insecure-test --op add --carries fast)

bench(0 "Usage" --help)
bench(2 "--batch takes" --batch 1,,2)
bench(2 "--batch takes" --batch -4)
bench(2 "--seconds takes" --seconds 0)
bench(2 "--op is" --op divide)
bench(2 "no parameter set" --params 5bit --json bench.json)
bench(2 "no device" --params insecure-test --device tpu)
bench(3 "does not run on" --params insecure-test --device cpu --engine fused)
bench(3 "cannot write" --json no/such/folder.json)
expect_member(op circuit) # a run that failed has left the earlier results

bench(0 "pipelined" --params insecure-test --batch 1,2 --seconds 1e-9 --json bench.json)
expect_member(runs 3)

if(FFTW)
    bench(0 "times FFTW's" --params insecure-test --device cpu --threads 1 --batch 1,2 --runs 1 --json bench.json)
    expect_member(fftw_ms "[0-9.]*[1-9][0-9.]*")
endif()

# A set that admits to failing one lookup in three.
file(WRITE weak.params "lwe_dimension = 40\nglwe_dimension = 1\npolynomial_size = 64\nlwe_noise = tuniform 3
glwe_noise = tuniform 3\npbs_base_log = 23\npbs_level = 1\nks_base_log = 4\nks_level = 6\nmessage_modulus = 4
carry_modulus = 8\ninsecure = yes\nfailure_log2 = -1\n")
bench(1 "results were wrong" --params weak.params --batch 200 --runs 1 --json bench.json)

# A set that fails often enough to count, with noise that is nearly Gaussian.
file(WRITE counted.params "lwe_dimension = 8\nglwe_dimension = 1\npolynomial_size = 256\nlwe_noise = gaussian 2.2e-4
glwe_noise = tuniform 30\npbs_base_log = 8\npbs_level = 2\nks_base_log = 4\nks_level = 4\nmessage_modulus = 4
carry_modulus = 1\ninsecure = yes\nfailure_log2 = -1\nmodulus_switch = centred\n")
bench(0 "modulus switch +10000 .*\n[1-9][0-9][0-9]+ of 10000 lookups were wrong, as predicted" --noise
    --params counted.params --samples 10000 --keys 50 --batch 200)
bench(0 "\n0 of 104 lookups were wrong, as predicted" --noise --params insecure-test --samples 400 --bootstraps 101
    --keys 4 --batch 7,100 --json bench.json)
expect_member(lookups 104)
expect_member(predicted_high 0)
bench(2 "need --noise" --samples 1000)
bench(2 "times nothing" --noise --op keyswitch)
bench(2 "100 or more" --noise --samples 5)
