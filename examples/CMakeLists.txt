foreach(example ledger lookup private_choice transfer)
    add_executable(${example} ${example}.c)
    target_link_libraries(${example} PRIVATE tfhex::tfhex)
endforeach()
