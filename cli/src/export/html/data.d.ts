// The lines of data, as `mod.rs` and `commands/runs/page.rs` write them. What is empty is left out.

type Level = "hostile" | "suspicious" | "unknown" | "careless" | "none";

/** The first line, which describes the page itself. */
interface About {
  title: string;
  subtitle: string;
  rules: Record<string, { title: string; why: string }>;
  /** For a stored run: the options that choose it, quoted for a shell. */
  runOptions?: string;
  isComparison?: boolean;
}

interface Place {
  line: number;
  excerpt: { before: string; text: string; after: string };
  decoded?: string;
  around?: { above: string[]; below: string[] };
  steps?: string[];
}

interface Finding {
  code: string;
  severity: string;
  message: string;
  occurrences: number;
  category?: string;
  confidence?: string;
  file?: string;
  fix?: string;
  reason?: string;
  places?: Place[];
  /** The lines of the places that come without their text. */
  lines?: number[];
  isNew?: boolean;
}

type Action = [value: string, file: string, line: number, isDocumented: 0 | 1];

interface Additions {
  files: { file: string; isNew: boolean; lines: [line: number, text: string][] }[];
  moreLines: number;
  isStale: boolean;
}

interface Package {
  name: string;
  status: string;
  score: number;
  grade: string;
  level: Level;
  /** The more points a package has, the likelier it is to be malicious. */
  points: number;
  findings?: Finding[];
  aside?: Finding[];
  unchecked?: string[];
  does?: Record<string, Action[]>;

  // Only a stored run has these. They name a package by its index among the packages.
  /** The number of the package's row in the queue. */
  place?: number;
  publisher?: string;
  links?: string[];
  urls?: string[];
  original?: number;
  added?: Additions;
  verdict?: "malicious" | "cleared";
  notes?: string[];

  // Only a comparison of two runs has these.
  change?: string;
  story?: string;
  gainedCodes?: string[];
  lostCodes?: string[];
  lost?: Finding[];
  news?: string[];
}

interface Group {
  id: string;
  kind: "campaign" | "copies";
  level: Level;
  signs: { text: string; packages: number; reason: string }[];
  members: number[];
  /** The members that a verdict on the campaign does not apply to. */
  loose: number[];
}
