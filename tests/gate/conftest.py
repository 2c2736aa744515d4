import pytest

from tests.support import Repo


class Branch(Repo):
    def do_task(self, files, *options, archive=True, **terms):
        self.start(*options, **terms)
        self.write(files)
        self.finish()
        if archive:
            self.aet("archive")
        self.commit()

    def checkout_for_ci(self, *options):
        """A fresh clone, without the objects that no branch reaches."""
        target = self.path.with_name(f"ci-{len(list(self.path.parent.iterdir()))}")
        self.git("clone", "-q", *options, self.path.as_uri(), str(target))
        return Repo(target)

    def gate(self, *options, code=0):
        return self.checkout_for_ci().aet("verify", "--base", "origin/main", "--json", *options, code=code)


@pytest.fixture
def branch(shop):
    shop.git("checkout", "-qb", "work")
    return Branch(shop.path)


@pytest.fixture
def bare_branch(repo):
    """Before any install."""
    return Branch(repo.path)
