import { BackupsPage } from "../pages/backups/page.js";
import { ClientsPage } from "../pages/clients/page.js";
import { ClusterPage } from "../pages/cluster/page.js";
import { KeysPage } from "../pages/keys/page.js";
import { OverviewPage } from "../pages/overview/page.js";
import { RankingPage } from "../pages/ranking/page.js";
import { SlowLogPage } from "../pages/slow-log/page.js";
import { SpacesPage } from "../pages/spaces/page.js";
import { SqlPage } from "../pages/sql/page.js";
import { TerminalPage } from "../pages/terminal/page.js";

/**
 * In the order of the menu. An icon is a path on a grid of 24 by 24.
 * @type {{ id: string, title: string, view: import("preact").FunctionComponent, icon: string }[]}
 */
export const PAGES = [
  { id: "overview", title: "Overview", view: OverviewPage, icon: "M3 17l5-6 4 4 8-9M3 21h18" },
  {
    id: "keys",
    title: "Keys",
    view: KeysPage,
    icon: "M16 12a4 4 0 1 0 0-8 4 4 0 0 0 0 8zM13 11l-9 9M7 17l3 3",
  },
  { id: "ranking", title: "Big and hot keys", view: RankingPage, icon: "M4 6h16M4 12h11M4 18h6" },
  { id: "spaces", title: "Spaces", view: SpacesPage, icon: "M4 5h16v14H4zM4 10h16M10 10v9" },
  {
    id: "sql",
    title: "SQL",
    view: SqlPage,
    icon: "M5 6c0-4 14-4 14 0s-14 4-14 0v12c0 4 14 4 14 0V6M5 12c0 4 14 4 14 0",
  },
  { id: "terminal", title: "Command line", view: TerminalPage, icon: "M5 7l5 5-5 5M13 18h6" },
  {
    id: "clients",
    title: "Clients",
    view: ClientsPage,
    icon: "M12 11a3.5 3.5 0 1 0 0-7 3.5 3.5 0 0 0 0 7zM5 20c0-7 14-7 14 0",
  },
  {
    id: "slow-log",
    title: "Slow log",
    view: SlowLogPage,
    icon: "M12 21a9 9 0 1 0 0-18 9 9 0 0 0 0 18zM12 7v5l3 3",
  },
  { id: "backups", title: "Backups", view: BackupsPage, icon: "M3 5h18v4H3zM5 9v10h14V9M10 13h4" },
  {
    id: "cluster",
    title: "Cluster",
    view: ClusterPage,
    icon: "M9 3h6v5H9zM3 16h6v5H3zM15 16h6v5h-6zM12 8v4M6 16v-4h12v4",
  },
];
