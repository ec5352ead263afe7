//! The syntax alone. `tests/launching` compares its effects with `java`'s.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn words(text: &str) -> Vec<OsString> {
    words::split_quoted(text.as_ref()).unwrap()
}

fn try_parse(arguments: Vec<OsString>, environment: &Environment) -> Result<CommandLine, UsageError> {
    CommandLine::parse(arguments, environment, |_| Vec::new())
}

fn parse(text: &str) -> CommandLine {
    try_parse(words(text), &Environment::default()).unwrap()
}

fn error(text: &str) -> String {
    try_parse(words(text), &Environment::default()).unwrap_err().to_string()
}

#[test]
fn everything_after_the_program_is_its_own() {
    let arguments = words("--help '' @file -cp é");
    assert_eq!(parse("-ea A --help '' @file -cp é").action, Action::Run(Program::Class("A".into()), arguments));
    assert_eq!(parse("-jar -Xmx8m a.jar -x").action, Action::Run(Program::Jar("a.jar".into()), words("-x")));
    assert_eq!(parse("--module=m/a.B -x").action, Action::Run(Program::Module("m/a.B".into()), words("-x")));
    assert_eq!(parse("--source 17 script -x").action, Action::Run(Program::Source("script".into()), words("-x")));
}

#[test]
fn later_sources_of_an_option_win() {
    let environment = Environment {
        class_path: Some("variable".into()),
        tool_options: Some("-Da=tool -Db=tool -Dc=tool -Dd=tool".into()),
        launcher_options: Some("-Db=launcher -Dc=launcher -Dd=launcher".into()),
        overriding_options: Some("-Dd='last one'".into()),
        has_display: false,
    };
    let vm = try_parse(words("-Dc=argument -Dd=argument -cp '' A"), &environment).unwrap().vm;
    let values = ["a", "b", "c", "d", "java.class.path"].map(|name| vm.property(name).unwrap());
    assert_eq!(values, ["tool", "launcher", "argument", "last one", ""]);
}

#[test]
fn module_options_become_numbered_properties() {
    let vm = parse("-p a -p b --add-opens m/p=x --add-opens=m/q=y --add-modules z -m app/a.Main").vm;
    let names = ["path", "addopens.0", "addopens.1", "addmods.0", "main"];
    let values = names.map(|name| vm.property(&format!("jdk.module.{name}")).unwrap());
    assert_eq!(values, ["b", "m/p=x", "m/q=y", "z", "app"]);
}

#[test]
fn assertion_scopes_keep_their_order() {
    let vm = parse("-ea -da:a.b... -enableassertions:a.b.C -da:... -esa -dsa A").vm;
    let scoped = [("a.b...", false), ("a.b.C", true), ("...", false)].map(|(scope, on)| (scope.to_owned(), on));
    assert_eq!((vm.user_assertions, vm.system_assertions, &*vm.scoped_assertions), (true, false, &scoped[..]));
}

#[test]
fn sizes_have_units() {
    let vm = parse("-Xmx1G -Xms0x10m -XX:ThreadStackSize=512 -XX:MaxDirectMemorySize=3k A").vm;
    assert_eq!((vm.max_heap, vm.min_heap, vm.stack_size), (Some(1 << 30), 16 << 20, 512 << 10));
    assert_eq!(vm.property("sun.nio.MaxDirectMemorySize").unwrap(), "3072");
    for size in ["", "1.5g", "512mb", "-1", "+1g", "99999999999t", "é"] {
        assert!(error(&format!("-Xmx{size} A")).starts_with("Invalid maximum heap size"), "{size}");
    }
}

#[test]
fn a_slip_gets_a_suggestion() {
    for (typed, meant) in [
        ("--classpath", "-classpath"),
        ("-trace", "--trace"),
        ("--add-open=a/b=c", "--add-opens"),
        ("--jar", "-jar"),
        ("-XX:+UseG1gc", "-XX:+UseG1GC"),
        ("-XX:MaxHeapSise=1g", "-XX:MaxHeapSize=VALUE"),
    ] {
        assert!(error(typed).ends_with(&format!("did you mean {meant}?")), "{}", error(typed));
    }
}

#[test]
fn what_is_unsupported_is_named() {
    for (option, feature) in [
        ("-javaagent:a.jar", "Java agents"),
        ("-agentlib:jdwp=transport=dt_socket", "JDWP"),
        ("-agentpath:/a.so", "JVMTI"),
        ("-XX:StartFlightRecording:filename=a", "JFR"),
    ] {
        assert!(error(&format!("-XX:+IgnoreUnrecognizedVMOptions {option} A")).contains(feature), "{option}");
    }
}

#[test]
fn the_manual_page_and_completions_have_every_long_option() {
    let manual = include_str!("../../packaging/rjvm.1").replace("\\-", "-");
    let bash = include_str!("../../packaging/rjvm.bash");
    let zsh = include_str!("../../packaging/_rjvm");
    let fish = include_str!("../../packaging/rjvm.fish").replace("-l ", "--");
    for option in crate::help::option_names().filter(|option| option.starts_with("--")) {
        for (name, text) in [("manual", &*manual), ("bash", bash), ("zsh", zsh), ("fish", &*fish)] {
            assert!(text.contains(option), "{option} is missing for {name}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_mangled_option_never_panics(
        name in prop::sample::select(crate::help::option_names().chain(["-XX:", "-"]).collect::<Vec<_>>()),
        tail in "[-+=:.é0-9kA-C]{0,6}",
    ) {
        if let Err(error) = try_parse(vec![format!("{name}{tail}").into()], &Environment::default()) {
            prop_assert!(error.to_string().contains("Error: "));
        }
    }
}
