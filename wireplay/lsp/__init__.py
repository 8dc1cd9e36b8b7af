"""`wireplay lsp`: `wireplay.authoring.text`, in the words of the Language Server Protocol."""
