"""tf.flags and tf.app. Each step has flags of its own, or takes away those that it adds to FLAGS."""

import contextlib
import enum
import sys

from tests.sweep.table import excuse, program, step

Colour = enum.Enum("Colour", "RED BLUE")


@contextlib.contextmanager
def command_line(tf, *words):
    """FLAGS, not yet parsed. Afterwards it is as it was."""
    flags, argv = tf.flags.FLAGS, sys.argv
    before, was_parsed = set(flags), flags.is_parsed()
    sys.argv = ["program", *words]
    flags.unparse_flags()
    try:
        yield flags
    finally:
        for name in set(flags) - before:
            if flags.find_module_defining_flag(name) != "absl.app":
                delattr(flags, name)
        flags.unparse_flags()
        if was_parsed:
            flags.mark_as_parsed()
        sys.argv = argv


@program(
    "flags.DEFINE_{string,integer,float,boolean,enum,enum_class,list,spaceseplist,multi_string,multi_integer,"
    "multi_float,multi_enum,multi_enum_class,multi,alias,flag} flags.{DEFINE,FlagValues,Flag,ArgumentParser,"
    "ArgumentSerializer}"
)
def _(tf, run):
    def parse(*words):
        flags, values = tf.flags, tf.flags.FlagValues()
        own = {"flag_values": values}
        flags.DEFINE_string("s", "a", "", **own)
        flags.DEFINE_integer("i", "3", "", lower_bound=0, **own)
        flags.DEFINE_float(flag_name="f", default_value=1, docstring="", **own)
        flags.DEFINE_boolean("b", 1, "", **own)
        flags.DEFINE_enum("e", "x", ["x", "y"], "", **own)
        flags.DEFINE_enum_class("c", "RED", Colour, "", **own)
        flags.DEFINE_list("l", "1,2", "", **own)
        flags.DEFINE_spaceseplist("w", "1 2", "", **own)
        flags.DEFINE_multi_string("ms", "a", "", **own)
        flags.DEFINE_multi_integer("mi", [1], "", **own)
        flags.DEFINE_multi_float("mf", None, "", **own)
        flags.DEFINE_multi_enum("me", "x", ["x", "y"], "", **own)
        flags.DEFINE_multi_enum_class("mc", "RED", Colour, "", **own)
        flags.DEFINE_multi(flags.ArgumentParser(), flags.ArgumentSerializer(), "m", "a", "", **own)
        flags.DEFINE(flags.ArgumentParser(), "p", "a", "", **own)
        flags.DEFINE_flag(flags.Flag(flags.ArgumentParser(), None, "g", "a", ""), **own)
        flags.DEFINE_alias("alias", "s", **own)
        return values(["program", *words]), values.flag_values_dict()

    yield step("given", parse, "--alias=é", "-i", "0x10", "--nob", "rest", "--l=a, b", "--mi=2", "--mi=3", "--c=blue")
    for words in (
        [],
        ["--b", "False"],
        ["--i=-1"],
        ["--i=1.0"],
        ["--e=z"],
        ["--other"],
        ["--", "--f=2"],
        ["--b=maybe"],
    ):
        yield step(ascii(words), parse, *words)


@program("flags.{mark_flag_as_required,mark_flags_as_required,register_validator} app.run")
def _(tf, run):
    def use(action, *words):
        with command_line(tf, *words) as flags:
            tf.app.flags.DEFINE_integer("sweep_rows", 1, "rows")
            tf.app.flags.DEFINE_string("sweep_name", None, "a name")
            return action(flags)

    def read(flags):
        found = [flags.is_parsed(), flags.sweep_rows, flags.is_parsed(), flags["sweep_rows"].default]
        flags.sweep_rows = 5
        found += [getattr(flags, "__flags")["sweep_rows"].value, flags.flag_values_dict()["sweep_rows"]]
        found += ["sweep_rows" in flags, "sweep_rows" in dir(flags), hasattr(flags, "none"), len(flags) > 1]
        return found, isinstance(flags, tf.flags.FlagValues), vars(flags)["__wrapped"].sweep_rows

    def checked(flags):
        tf.flags.mark_flag_as_required("sweep_name")
        tf.flags.mark_flags_as_required(["sweep_name"])
        tf.flags.register_validator("sweep_rows", lambda rows: rows < 5)
        return flags.sweep_name

    def main(flags):
        seen = []
        try:
            tf.app.run(lambda argv: seen.extend([argv, flags.sweep_rows]) or 3)
        except SystemExit as end:
            return seen, end.code

    yield step("read", use, read, "--sweep_rows=7")
    yield step("unknown", use, read, "--other=7")
    for words in (["--sweep_name=a"], [], ["--sweep_name=a", "--sweep_rows=9"]):
        yield step("checked " + ascii(words), use, checked, *words)
    yield step("defined twice", use, lambda flags: tf.flags.DEFINE_integer("sweep_rows", 2, "again"))
    yield step("main", use, main, "--sweep_rows=7", "--other", "rest")


excuse(
    "flags.FLAGS", "the case of app.run uses it throughout; watching it as a name would parse the sweep's own arguments"
)
excuse(
    "flags.{BaseListParser,BooleanFlag,BooleanParser,CantOpenFlagFileError,CsvListSerializer,DuplicateFlagError,"
    "EnumClassFlag,EnumClassListSerializer,EnumClassParser,EnumClassSerializer,EnumFlag,EnumParser,Error,FlagHolder,"
    "FlagNameConflictsWithMethodError,FloatParser,IllegalFlagValueError,IntegerParser,ListParser,ListSerializer,"
    "MultiEnumClassFlag,MultiFlag,UnparsedFlagAccessError,UnrecognizedFlagError,ValidationError,"
    "WhitespaceSeparatedListParser}",
    "absl's own class on every release, which the DEFINE functions make or raise",
)
excuse(
    "flags.{adopt_module_key_flags,declare_key_flag,disclaim_key_flags,doc_to_help,get_help_width,text_wrap}",
    "absl's own function on every release, which shapes the text of --help alone",
)


@program(
    "flags.{flag_dict_to_args,mark_bool_flags_as_mutual_exclusive,mark_flags_as_mutual_exclusive,multi_flags_validator,"
    "register_multi_flags_validator,validator,override_value,set_default}"
)
def _(tf, run):
    def parse(**given):
        flags, own = tf.flags, {"flag_values": tf.flags.FlagValues()}
        first = flags.DEFINE_bool("a", None, "", **own)
        second = flags.DEFINE_bool("b", None, "", **own)
        size = flags.DEFINE_integer("n", 1, "", **own)
        flags.mark_bool_flags_as_mutual_exclusive(["a", "b"], **own)
        flags.mark_flags_as_mutual_exclusive(["a", "b"], **own)
        flags.multi_flags_validator(["a", "n"], **own)(lambda values: values["n"] != 5)
        flags.register_multi_flags_validator(["b", "n"], lambda values: values["n"] != 6, **own)
        flags.validator("n", **own)(lambda n: n != 7)
        flags.set_default(size, 2)
        own["flag_values"](["program", *flags.flag_dict_to_args(given)])
        found = [first.value, second.value, size.value]
        flags.override_value(size, 3)
        return found, size.value

    for given in ({"a": True}, {"a": True, "b": True}, {"n": 5}, {"n": 6}, {"n": 7}):
        yield step(ascii(sorted(given.items())), parse, **given)
