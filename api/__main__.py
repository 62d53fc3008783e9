from bluffkit.cli.start import start

start()
