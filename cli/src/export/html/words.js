// The page's labels, which match those of the terminal and the report.

/**
 * Its keys are ordered by urgency, the highest first.
 * @typedef {Record<string, {label: string, tone: string}>} Scale
 */

/** @type {Scale} */
const THREATS = {
  hostile: { label: "Hostile", tone: "bad" },
  suspicious: { label: "Suspicious", tone: "poor" },
  unknown: { label: "Unknown", tone: "doubtful" },
  careless: { label: "Careless", tone: "fair" },
  none: { label: "None", tone: "good" },
};

/** @type {Scale} */
const STATUSES = {
  fail: { label: "Failed", tone: "bad" },
  error: { label: "Incomplete", tone: "poor" },
  warn: { label: "Warnings", tone: "doubtful" },
  pass: { label: "Passed", tone: "good" },
};

/** @type {Scale} */
const CHANGES = {
  "newly-failing": { label: "Newly failing", tone: "bad" },
  "behaviour-changed": { label: "Behaviour changed", tone: "poor" },
  "newly-passing": { label: "Newly passing", tone: "good" },
  "grade-moved": { label: "Grade moved", tone: "doubtful" },
  "findings-changed": { label: "Findings changed", tone: "" },
  appeared: { label: "Appeared", tone: "" },
  vanished: { label: "Vanished", tone: "" },
};

const GRADES = ["Verified", "Low Risk", "Medium Risk", "High Risk", "Blocked"];

const BEHAVIOUR_LISTS = {
  hosts: "Contacts",
  reads: "Reads",
  writes: "Writes",
  deletes: "Deletes",
  environment: "Variables",
  commands: "Runs",
  installs: "Installs",
  startup: "Starts",
  grants: "Asks for",
  dependencies: "Depends on",
  servers: "MCP servers",
  unknown: "Not understood",
};

/** @param {number} value */
const number = (value) => value.toLocaleString("en");

/** @type {(value: number, noun: string) => string} */
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
