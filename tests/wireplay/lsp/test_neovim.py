"""Neovim, headless, set up with the very lines that the docs give."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.display import unavailable
from support.language import FILES, HERO, write_game
from support.projects import environment

pytest.importorskip("pygls")

PAGE = Path(__file__).parents[3] / "docs/other-editors.md"
VISIT = r"""
local seen = { definitions = {} }
vim.o.completeopt = "menuone"
local function wait(condition) -- and lets Neovim take keys meanwhile
  local visiting, deadline = coroutine.running(), os.time() + 60
  while not condition() do
    assert(os.time() < deadline, debug.traceback("it did not happen"))
    vim.defer_fn(function() coroutine.resume(visiting) end, 10)
    coroutine.yield()
  end
end
local function cursor_to(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern) > 0, pattern)
end

local function visit()
  vim.cmd("edit hero.graph")
  wait(function() return #vim.diagnostic.get(0) > 0 end)
  local it = vim.diagnostic.get(0)[1]
  seen.problem = { it.message, vim.fn.getline(it.lnum + 1):sub(it.col + 1, it.end_col) }

  -- The slip is mended by typing, with Ctrl+X Ctrl+O.
  cursor_to("helth")
  vim.api.nvim_input("cwhea<C-x><C-o>")
  wait(function() return vim.fn.pumvisible() == 1 end)
  seen.offered = vim.tbl_map(function(it) return it.word end, vim.fn.complete_info().items)
  vim.api.nvim_input("<C-y><Esc>")
  wait(function() return #vim.diagnostic.get(0) == 0 end)

  for _, pattern in ipairs({ "; foe.\\zshealth", "falloff" }) do
    local before = vim.fn.bufnr()
    cursor_to(pattern)
    vim.lsp.buf.definition()
    wait(function() return vim.fn.bufnr() ~= before end)
    local rest = vim.fn.getline("."):sub(vim.fn.col("."))
    table.insert(seen.definitions, vim.fn.expand("%:t") .. ": " .. rest)
  end

  vim.cmd("edit hero.graph")
  cursor_to("; foe.\\zshealth")
  vim.lsp.buf.rename("life")
  wait(function() return vim.fn.getline("."):find("life") ~= nil end)
  vim.cmd("wall")
  seen.clients = #vim.lsp.get_active_clients()
end

vim.schedule(coroutine.wrap(function()
  local is_well, error = pcall(visit)
  seen.error = not is_well and error or nil
  vim.fn.writefile({ vim.fn.json_encode(seen) }, vim.env.HOME .. "/seen.json")
  vim.cmd("qall!")
end))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="its launcher is a shell script")
def test_diagnostics_completion_definition_and_rename(tmp_path):
    if not shutil.which("nvim"):
        unavailable("Neovim is not installed")
    slip = HERO.replace("; foe.health", "; foe.helth")
    game = write_game(tmp_path / "games" / "my game", {"hero.graph": slip})
    (tmp_path / "init.lua").write_text(
        re.search(r"```lua\n(.*?)```", PAGE.read_text("utf-8"), re.S)[1]
    )
    (tmp_path / "visit.lua").write_text(VISIT)
    (tmp_path / "wireplay").write_text(f'#!/bin/sh\nexec "{sys.executable}" -m wireplay "$@"\n')
    (tmp_path / "wireplay").chmod(0o755)
    own = dict.fromkeys(
        ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"), str(tmp_path)
    )
    variables = environment(PATH=f"{tmp_path}{os.pathsep}{os.environ['PATH']}", **own)
    command = [
        "nvim",
        "--headless",
        "-n",
        "-u",
        tmp_path / "init.lua",
        "-S",
        tmp_path / "visit.lua",
    ]
    subprocess.run(
        command, cwd=game, env=variables, stdin=subprocess.DEVNULL, timeout=120, check=True
    )

    assert json.loads((tmp_path / "seen.json").read_text("utf-8")) == {
        "problem": ["an Enemy has no `helth`; did you mean `health`?", "helth"],
        "offered": ["health"],
        "definitions": [
            "enemy.graph: health: int = 10  # hits that it can take",
            "combat.py: falloff(damage: float, reach: float = 200) -> float:",
        ],
        "clients": 1,
    }
    for key in ("hero.graph", "enemy.graph", "enemy.prefab", "main.scene"):
        assert (game / key).read_text("utf-8") == FILES[key].replace("health", "life")
