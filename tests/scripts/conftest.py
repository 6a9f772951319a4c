import pytest


@pytest.fixture(autouse=True, scope="package")
def no_chosen_mode():
    """A user's script chooses its own mode."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("COMPAT_IO_MODE", raising=False)
        yield
