from tests.real.conftest import desktop, world

__all__ = ["desktop", "world"]
