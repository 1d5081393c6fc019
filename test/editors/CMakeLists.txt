memlint_add_test(editors node --test --test-reporter=tap --test-concurrency=1
                 test/editors/neovim.test.mjs test/editors/vscode.test.mjs)
# A browser, VS Code and the server keep two cores busy by themselves.
set_tests_properties(editors PROPERTIES PROCESSORS 2)
