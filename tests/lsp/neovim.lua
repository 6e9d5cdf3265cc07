-- Edits a.gk as a user would, and prints what Neovim then has.
dofile("init.lua")
vim.cmd("filetype on | edit a.gk")

local function until_(what, is_so)
  assert(vim.wait(60000, is_so, 20), "still waiting for " .. what)
end
local function line(number)
  return vim.fn.getline(number)
end
local seen = {}

until_("a problem", function() return #vim.diagnostic.get(0) > 0 end)
local problem = vim.diagnostic.get(0)[1]
seen.problem = { problem.code, line(problem.lnum + 1):sub(problem.col + 1, problem.end_col) }

vim.api.nvim_win_set_cursor(0, { problem.lnum + 1, problem.col })
vim.lsp.buf.code_action({ apply = true })
until_("its fix", function() return #vim.diagnostic.get(0) == 0 end)
seen.fixed = line(1)

until_("the TV", function() return #vim.lsp.inlay_hint.get({ bufnr = 0 }) > 0 end)
seen.inlay = vim.lsp.inlay_hint.get({ bufnr = 0 })[1].inlay_hint.label
until_("colours", function() return #(vim.lsp.semantic_tokens.get_at_pos(0, 0, 0) or {}) > 0 end)
seen.colour = vim.lsp.semantic_tokens.get_at_pos(0, 0, 0)[1].type

local client = vim.lsp.get_clients()[1]
local at = vim.lsp.util.make_position_params(0, client.offset_encoding)
seen.suggested = client:request_sync("textDocument/completion", at, 60000).result.items[1].label

vim.lsp.buf.rename("lion")
until_("the rename", function() return line(1):find("lion") ~= nil end)
vim.cmd("silent wall")
vim.lsp.buf.definition()
until_("the definition", function() return vim.fn.expand("%:t") ~= "a.gk" end)
seen.defined = { vim.fn.expand("%:t"), vim.fn.expand("<cword>") }

io.stdout:write(vim.json.encode(seen))
