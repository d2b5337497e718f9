import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from clearpost.errors import SetupError
from clearpost.store import StoreError, tables, words
from clearpost.store.database import Database


@pytest.fixture
def database(tmp_path):
    opened = Database(f"sqlite:///{tmp_path}/clearpost.db")
    yield opened
    opened.close()


def test_the_migrations_build_the_tables_that_the_code_uses(database):
    with database.transaction() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


def test_a_database_from_a_newer_version_is_left_alone(database):
    with database.transaction() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(SetupError, match="newer Clearpost"):
        database.upgrade()


def test_a_damaged_database_is_named(tmp_path):
    (tmp_path / "broken.db").write_bytes(b"not a database" * 100)
    with pytest.raises(StoreError, match=r"broken\.db cannot be used: file is not a database"):
        Database(f"sqlite:///{tmp_path}/broken.db")


def test_a_replacement_that_fills_the_disk_keeps_the_old_list(database):
    words.add(database, "watched", "kept", "ana")
    with database.transaction() as connection:
        connection.exec_driver_sql("PRAGMA max_page_count = 1")
    with pytest.raises(StoreError, match="disk is full"):
        words.add_all(database, "watched", [f"word{n}x" for n in range(2000)], "ana", replace=True)
    assert [entry.text for entry in words.entries(database, "watched")] == ["kept"]
