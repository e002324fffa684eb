dev.vitro.viewer.ViewCommand
