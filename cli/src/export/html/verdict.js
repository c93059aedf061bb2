// The commands that an operator pastes into a shell.

/**
 * Quotes text for a shell. A package chooses its own name, so names are always quoted.
 * @param {string} text
 */
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** @type {(words: string, subject: string) => string} */
const commandLine = (words, subject) => `soulsieve runs ${words} ${about.runOptions} -- ${quoted(subject)}`;

/** The commands for both verdicts, with the reason that is typed above them. @param {string} subject */
function showVerdicts(subject) {
  const reason = element("input", "reason");
  reason.placeholder = "Type your reason, which both commands need";
  reason.ariaLabel = "Reason for the verdict";
  const commands = ["malicious", "cleared"].map((verdict) => ({ verdict, node: element("pre", "command") }));
  const update = () => {
    for (const { verdict, node } of commands) {
      node.textContent = commandLine(`mark ${verdict} --reason=${quoted(reason.value.trim())}`, subject);
    }
  };
  reason.oninput = update;
  update();
  return part(
    "Give a verdict",
    reason,
    commands.map(({ node }) => node),
  );
}
