// The lines of data, as `mod.rs` and `commands/runs/page.rs` write them. What is empty is left out.

type Level = "hostile" | "suspicious" | "unknown" | "careless" | "none";

/** The first line. */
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
  /** Of the places that come without their text. */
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
  /** The more, the likelier it is to be malicious. */
  points: number;
  findings?: Finding[];
  aside?: Finding[];
  unchecked?: string[];
  does?: Record<string, Action[]>;

  // Of a stored run. A package is named by its index among the packages.
  /** The number of its row in the queue. */
  place?: number;
  publisher?: string;
  links?: string[];
  urls?: string[];
  original?: number;
  added?: Additions;
  verdict?: "malicious" | "cleared";
  notes?: string[];

  // Of a comparison.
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
  /** The members that a verdict on the campaign does not take. */
  loose: number[];
}
