import { h } from "preact";
import { get } from "../../core/api.js";
import { useLoaded } from "../../core/loading.js";
import { Page, whenLoaded } from "../../ui/layout.js";
import { ReplicaSet, SetTools } from "./set.js";
import { ClusterTools, ShardedCluster } from "./sharded.js";
import { SingleServer } from "./single.js";

const PERIOD_MILLIS = 1000;

export function ClusterPage() {
  const loaded = useLoaded(() => get("/api/members"), [], PERIOD_MILLIS);
  const { value, reload } = loaded;
  const tools = [
    value?.type === "set" && h(SetTools, { reload }),
    value?.type === "cluster" && h(ClusterTools, { copies: value.copies, reload }),
  ];
  return h(
    Page,
    { title: "Cluster", tools },
    whenLoaded(loaded, (map) => {
      switch (map.type) {
        case "single":
          return h(SingleServer, { map });
        case "set":
          return h(ReplicaSet, { map, reload });
        case "cluster":
          return h(ShardedCluster, { map, reload });
      }
    }),
  );
}
