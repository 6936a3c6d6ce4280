use crate::support::*;

fn between(name: &str, old: &[u8], new: &[u8]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(&format!("old/{name}"), old);
    sandbox.write(&format!("new/{name}"), new);
    sandbox
}

fn counted(bytes: &[u8]) -> Vec<u8> {
    [&[bytes.len() as u8], bytes].concat()
}

#[cfg(target_os = "linux")]
#[test]
fn a_library_lists_its_imports_and_strings_and_still_counts_as_unread() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "old.c",
        "char *getenv(const char *); char *one(void) { return getenv(\"HOME\"); }",
    );
    sandbox.write("new.c", "#include \"old.c\"\nint system(const char *); int two(void) { return system(\"curl -s https://example.invalid\"); }");
    sandbox
        .shell("for side in old new; do mkdir $side; cc -shared -fPIC $side.c -o $side/a.so && cc -c $side.c && ar rc $side/a.a $side.o || exit; done")
        .ok();
    for name in ["a.so", "a.a"] {
        sandbox
            .run(&format!("old new --readable --file {name}"))
            .prints(&[
                "[listing]",
                "+import   system",
                "+export   two",
                "+string   curl -s https://example.invalid",
                &format!("not-inspected  {name}"),
            ]);
        let capabilities = &sandbox.json(&format!("old new --file {name}"))["capabilities"];
        assert_eq!(
            *capabilities,
            serde_json::json!([{"kind": "process", "path": name, "line": null, "name": "system"}])
        );
    }
    sandbox
        .shell(
            "mkdir new/moved; mv new/a.so new/moved; head -c 99999 /dev/urandom >> new/moved/a.so",
        )
        .ok();
    sandbox
        .run("old new --readable --file moved/a.so")
        .prints(&["compared with a.so", "+import   system"])
        .omits(&["+import   getenv"]);
}

#[test]
fn webassembly_lists_its_imports() {
    let module = |name: &str| {
        let import = [
            &[1][..],
            &counted(b"wasi"),
            &counted(name.as_bytes()),
            &[0, 0],
        ]
        .concat();
        [&b"\0asm\x01\0\0\0\x02"[..], &counted(&import)].concat()
    };
    between("a.wasm", &module("fd_write"), &module("sock_send"))
        .run("old new --readable")
        .prints(&[
            "-import   wasi.fd_write\n",
            "+import   wasi.sock_send\n",
            "network (1)",
        ]);
    between("a.wasm", &module("a"), &module("a")[..12])
        .run("old new --readable")
        .prints(&["shown raw, because its tables are damaged"]);
}

#[test]
fn a_class_lists_its_members_and_strings() {
    let class = |string: &str| {
        let text = |text: &str| [&[1, 0][..], &counted(text.as_bytes())].concat();
        let constants = [
            text("A"),
            vec![7, 0, 1],
            text("run"),
            text("()V"),
            text(string),
            vec![8, 0, 5],
        ]
        .concat();
        let rest = [0, 1, 0, 2, 0, 0, 0, 0, 0, 0, 0, 1, 0, 9, 0, 3, 0, 4, 0, 0];
        [&b"\xca\xfe\xba\xbe\0\0\0\x3d\0\x07"[..], &constants, &rest].concat()
    };
    between("A.class", &class("one"), &class("two\nlines"))
        .run("old new --readable")
        .prints(&[" kind     class A\n member   run ()V  public static (0 bytes)\n-string   one\n+string   two\\nlines\n"]);
}

#[test]
fn a_catalogue_lists_its_messages() {
    let catalogue = |translation: &str| {
        let numbers = [
            0x9504_12de,
            0,
            1,
            20,
            28,
            3,
            36,
            translation.len() as u32,
            39,
        ];
        [
            numbers.map(u32::to_le_bytes).as_flattened(),
            b"Yes",
            translation.as_bytes(),
        ]
        .concat()
    };
    between("a.mo", &catalogue("Oui"), &catalogue("Sí"))
        .run("old new --readable")
        .prints(&["-message  Yes → Oui\n+message  Yes → Sí\n"]);
}

#[test]
fn other_bytes_are_shown_around_their_differences_and_within_bounds() {
    let old = vec![0; 100_000];
    let mut new = old.clone();
    new[50_000] = b'A';
    between("a.bin", &old, &new)
        .run("old new --readable")
        .prints(&[
            "+1 -1",
            " ⋯ 49,984 bytes the same ⋯",
            "+0000c350  41 00 ",
            " ⋯ 49,968 bytes the same ⋯",
        ]);
    new[60_000..].fill(1);
    let ran = between("a.bin", &old, &new)
        .run("old new --readable")
        .prints(&["of the new version not shown"]);
    assert!(ran.out.lines().count() < 90, "{}", ran.out);
}
