//! `completions`.

use crate::sandbox::Sandbox;

#[test]
fn each_shell_gets_the_commands_and_their_options() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = sandbox.run(&format!("completions {shell}")).exits(0).stdout;
        assert!(["audit", "by-first-column", "stress"].iter().all(|word| script.contains(word)), "{shell}");
    }
    sandbox.run("completions csh").refuses(2).says("possible values");
}
