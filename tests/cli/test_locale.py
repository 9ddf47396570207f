"""The command speaks the user's language to people, and the same to programs everywhere."""

import errno
import os
import subprocess
import sys

import pytest

import estante
from estante.cli.console import console
from estante.cli.printing import print_table
from estante.messages import speaking

VARIABLES = ("ESTANTE_LOCALE", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locale")
    texts = ["A vacina chegou ao hospital da cidade.", "O hospital não tem médicos para as crianças."]
    with estante.open_collection(folder / "c", create=True) as collection:
        collection.documents.add(estante.Document(str(n), text) for n, text in enumerate(texts))
    (folder / "labels.csv").write_text("id,category\n0,a\n1,b\n")
    return folder


@pytest.fixture
def shell(folder):
    """Click words some things once, when it is first used, so each run has its own process."""

    def run(line, start=("-m", "estante"), **variables):
        environment = {name: value for name, value in os.environ.items() if name not in VARIABLES}
        environment |= variables or {"LANG": "pt_BR.UTF-8"}
        command = [sys.executable, *start, *line.split()]
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8")
        return done.stdout + done.stderr

    return run


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"LANG": "pt_PT.UTF-8"}, "Uso: estante [OPÇÕES] COMANDO [ARGUMENTOS]..."),
        ({"LANG": "C", "ESTANTE_LOCALE": "pt"}, "Uso: estante [OPÇÕES]"),
        ({"LANGUAGE": "en:pt", "ESTANTE_LOCALE": "pt"}, "Uso: estante [OPÇÕES]"),
        ({"LANG": "pt_BR.UTF-8", "ESTANTE_LOCALE": "en"}, "Usage: estante [OPTIONS] COMMAND [ARGS]..."),
        ({"LANG": "de_DE.UTF-8"}, "Usage: estante [OPTIONS]"),
        ({"LANG": "pt_BR", "PYTHONIOENCODING": "ascii"}, "Uso: estante [OPÇÕES]"),
    ],
)
def test_the_locale_is_chosen_by_the_variable_or_the_system(shell, variables, expected):
    assert shell("--help", **variables).startswith(expected)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("--help", ["Opções:", "Comandos:", "Mostra esta ajuda e sai.", "Mostra a versão e sai."]),
        ("evaluate -h", ["[OPÇÕES] RÓTULOS", "--gold ARQUIVO", "[obrigatória]", "[padrão: 9999]"]),
        ("nada", ["Erro: O comando 'nada' não existe.", "Para ver a ajuda"]),
        ("info", ["Erro: Falta a opção '--collection'."]),
        ("evaluate", ["Erro: Falta o argumento 'RÓTULOS'."]),
        ("info --colection c", ["A opção", "não existe. Você quis dizer"]),
        ("info --collection", ["A opção '--collection' exige um valor."]),
        ("info --collection labels.csv", ["Pasta 'labels.csv': é um arquivo"]),
        ("evaluate x.csv", ["Valor inválido para 'RÓTULOS': Arquivo 'x.csv' não existe."]),
        ("fetch xx", ["'xx' não está entre 'pt', 'en'"]),
        ("search a --page 0", ["0 está fora do intervalo"]),
        ("search a", ["Erro: Indique a coleção em que pesquisar"]),
        ("info --collection c", ["Coleção", "Caracteres", "base de dados"]),
        ("search hospital --collection c", ["2 documentos encontrados."]),
        ("concordance vacina --collection c", ["1 ocorrência em 1 documento: vacina (1)."]),
        ("evaluate labels.csv --gold labels.csv", ["categoria", "1,000"]),
    ],
)
def test_portuguese(shell, line, expected):
    said = shell(line)
    assert [words for words in expected if words not in said] == [], said


@pytest.mark.parametrize(
    "line", ["evaluate labels.csv --gold labels.csv --json", "export --collection c", "--version"]
)
def test_what_programs_read_is_the_same_in_every_locale(shell, line):
    assert shell(line) == shell(line, LANG="C") != ""


def test_other_threads_and_workers_speak_the_users_language(shell):
    script = """
import click, loky, threading
from estante.cli import cli
from estante.messages import Message
from estante.progress import warn

@click.command()
def work():
    thread = threading.Thread(target=warn, args=["cli.no-category"])
    thread.start()
    thread.join()
    with loky.ProcessPoolExecutor(1) as pool:
        click.echo(pool.submit(lambda: "worker " + Message("cli.no-category")).result())

type(cli).get_command = lambda *_: work
cli()
"""
    assert shell("work", start=("-c", script)) == "worker (nenhuma)\nAviso: (nenhuma)\n"


def test_a_run_leaves_the_environment_as_it_was(run, folder, monkeypatch):
    monkeypatch.delenv("ESTANTE_LOCALE")
    monkeypatch.setenv("LANGUAGE", "en")
    before = dict(os.environ)
    run("info", "--collection", folder / "c")
    assert dict(os.environ) == before


@pytest.mark.parametrize(
    ("locale", "error", "expected"),
    [
        ("pt", OSError(errno.EACCES, "Permission denied", "a.csv"), "Erro: a.csv: permissão negada."),
        ("pt", OSError(errno.ENOSPC, "No space left on device"), "Erro: não há espaço no disco. Libere"),
        ("pt", OSError(errno.EXDEV, "Invalid cross-device link"), "Erro: Invalid cross-device link."),
        ("pt", MemoryError(), "Erro: Não há memória suficiente."),
        ("en", OSError(errno.ENOENT, "", "a\x1b.csv"), "Error: a .csv: No such file or directory."),
    ],
)
def test_the_systems_errors_are_worded(capsys, locale, error, expected):
    with pytest.raises(RuntimeError) as ended, speaking(locale), console():
        raise error
    assert ended.value.exit_code == 2
    assert capsys.readouterr().err.startswith(expected)


def test_a_tables_decimals_follow_the_locale_and_its_texts_do_not(capsys):
    with speaking("pt"):
        print_table(["a", "b"], [["1.5", 1234.5]], digits=1)
    assert capsys.readouterr().out == "a         b\n1.5  1234,5\n"
