-- Usage: nvim -l neovim.lua SETUP FILE
-- Prints FILE's diagnostics as JSON, then applies insert-dealloc and saves.

local function wait_for(what, condition)
  assert(vim.wait(60000, condition), "timed out waiting for " .. what)
end

local function find_leak()
  return vim.iter(vim.diagnostic.get(0)):find(function(diagnostic)
    return diagnostic.code == "missing-dealloc"
  end)
end

vim.cmd("filetype on")
dofile(arg[1])
vim.cmd.edit(vim.fn.fnameescape(arg[2]))
wait_for("the leak", find_leak)
io.write(vim.json.encode(vim.diagnostic.get(0)))

local leak = find_leak()
vim.api.nvim_win_set_cursor(0, { leak.lnum + 1, leak.col })
vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return action.data and action.data.id == "insert-dealloc"
  end,
})
wait_for("the repair", function()
  return not find_leak()
end)
vim.cmd("silent write")
