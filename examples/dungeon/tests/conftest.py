def pytest_configure(config):
    config.addinivalue_line("markers", "slow: plays the whole game")
