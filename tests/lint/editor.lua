-- Edits the open file as a writer would, and saves what Neovim showed at each step.
local seen, published = {}, 0
vim.api.nvim_create_autocmd("DiagnosticChanged", { callback = function() published = published + 1 end })

local function marked()
  return vim.tbl_map(function(d)
    return table.concat(vim.api.nvim_buf_get_text(0, d.lnum, d.col, d.end_lnum, d.end_col, {}), " ")
  end, vim.diagnostic.get(0))
end

local function step(name, act)
  local before = published
  act()
  assert(vim.wait(120000, function() return published > before end), name .. " was not checked")
  seen[name] = marked()
end

local function fix(word, title)
  vim.fn.search(word, "cw")
  vim.lsp.buf.code_action({ apply = true, filter = function(a) return vim.startswith(a.title, title) end })
end

local encoding = vim.env.ENCODING
step("opened", function()
  local capabilities = vim.lsp.protocol.make_client_capabilities()
  capabilities.general.positionEncodings = { encoding }
  local cmd = vim.json.decode(vim.env.SERVER)
  vim.lsp.config("plainsay", { cmd = cmd, filetypes = { "markdown" }, capabilities = capabilities })
  vim.lsp.enable("plainsay")
  vim.cmd.edit("a.md")
end)

vim.fn.search("skyrocketed", "cw")
local asked = vim.lsp.util.make_position_params(0, encoding)
seen.hover = vim.lsp.buf_request_sync(0, "textDocument/hover", asked, 120000)[1].result.contents.value

step("replaced", function() fix("skyrocketed", "Replace") end)
step("glossed", function() fix("plummeted", "Add") end)
step("kept", function() fix("hurdle", "Keep") end)
step("typed", function() vim.api.nvim_buf_set_lines(0, -1, -1, true, { "", "🎉 It zorped." }) end)
vim.cmd.write()
vim.fn.writefile({ vim.json.encode(seen) }, "seen.json")
