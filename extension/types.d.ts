// The server's replies, as far as the extension reads them. Offsets count code points.

interface Span {
  start: number;
  end: number;
  text: string;
  recovered: string;
  kind: string;
  evidence: "firm" | "guess" | "harmless";
  explanation: string;
}

interface Vote {
  tally: Record<string, number>;
  winner: string;
  changed: boolean;
  swaps: { start: number; end: number; text: string; synonyms: string[] }[];
}

type Scores = Record<"original" | "recovered" | "defended", Record<string, number>>;

interface Result {
  status: "checked" | "unsupported_language" | "too_long";
  verdict: "clean" | "suspicious" | "disguised" | null;
  recovered: string;
  spans: Span[];
  scores: Scores | null;
  vote: Vote | null;
  watched: string[];
}

interface Checked {
  results: Result[];
  revision: string;
}

interface Account {
  name: string;
  role: "admin" | "moderator" | "checker";
  revision: string;
}

interface Allowed {
  id: number;
  text: string;
}
