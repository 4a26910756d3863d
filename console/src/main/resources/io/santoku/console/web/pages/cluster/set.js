/** @import { ReplicaSetMap, SetMember } from "santoku-api" */
/** @import { Tone } from "../../ui/layout.js" */
import { Fragment, h } from "preact";
import { useState } from "preact/hooks";
import { post } from "../../core/api.js";
import { formatDuration } from "../../core/format.js";
import { Choice } from "../../ui/controls.js";
import { Badge, Figures } from "../../ui/layout.js";
import { ChangeButton, ChangeDialog, Lag, RaftAddressField } from "./parts.js";

/** @type {Record<string, Tone>} */
const TONES = { leader: "accent", follower: "good", silent: "bad" };

/** @param {{ reload: () => void }} props */
export function SetTools({ reload }) {
  const [node, setNode] = useState("");
  const [kind, setKind] = useState("voter");
  return h(
    ChangeDialog,
    {
      title: "Add a member",
      submit: "Add",
      advice:
        "It must be running with the same raft-secret, and be empty or have been removed. It gets a copy of all the data.",
      change: {
        make: () => post("/api/set/add", { node: node.trim(), isVoter: kind === "voter" }),
        outcome: `${node} is a member`,
      },
      reload,
    },
    h(RaftAddressField, { value: node, set: setNode }),
    h(Choice, {
      label: "Kind",
      value: kind,
      set: setKind,
      options: [
        ["voter", "Voter"],
        ["non-voter", "Non-voter, which never leads"],
      ],
    }),
  );
}

/** @param {{ map: ReplicaSetMap, reload: () => void }} props */
export function ReplicaSet({ map, reload }) {
  const voters = map.members.filter((member) => member.isVoter);
  const running = voters.filter((member) => member.state !== "silent");
  const isMember = map.state === "leader" || map.state === "follower";
  /** @param {boolean} leads */
  const cards = (leads) =>
    map.members
      .filter((member) => (member.node === map.leader) === leads)
      .map((member) => h(Member, { key: member.node, member, map, reload }));
  return h(
    Fragment,
    null,
    h(Figures, {
      figures: [
        ["Kind", "Replica set"],
        ["Leader", map.leader ?? "none"],
        ["Term", map.term],
        ["Voters running", `${running.length} of ${voters.length}`],
      ],
    }),
    !isMember &&
      h(
        "p",
        { class: "notice warning" },
        `This node is ${map.state}, and serves no data. Look at a member's console.`,
      ),
    isMember &&
      !map.leader &&
      h("p", { class: "notice warning" }, "This node knows of no leader now."),
    h(
      "div",
      { class: "map-set" },
      map.leader && h("div", { class: "map-rank" }, cards(true)),
      h("div", { class: "map-rank" }, cards(false)),
    ),
  );
}

/** @param {{ member: SetMember, map: ReplicaSetMap, reload: () => void }} props */
function Member({ member, map, reload }) {
  const { node, state, silentMillis } = member;
  const leads = node === map.leader;
  const details = [
    ["Redis port", member.address ?? "unknown"],
    ["Term", member.term ?? "unknown"],
    ...(leads ? [] : [["Lag", h(Lag, { entries: member.lagEntries })]]),
    ...(state === "silent" && silentMillis ? [["Silent for", formatDuration(silentMillis)]] : []),
  ];
  return h(
    "article",
    { class: `map-node ${state}`, "aria-label": node },
    h("h3", null, node),
    h(
      "div",
      { class: "row" },
      h(Badge, { tone: TONES[state] ?? "warning" }, state),
      !member.isVoter && h(Badge, null, "non-voter"),
      node === map.self && h(Badge, null, "this node"),
    ),
    h(
      "dl",
      null,
      details.map(([name, value]) => [h("dt", null, name), h("dd", null, value)]),
    ),
    !leads && h(MemberButtons, { member, reload }),
  );
}

/** @param {{ member: SetMember, reload: () => void }} props */
function MemberButtons({ member: { node, state, isVoter }, reload }) {
  const failover = {
    make: () => post("/api/set/failover", { node }),
    outcome: `${node} leads now`,
    question: {
      title: `Fail over to ${node}?`,
      consequence:
        "Writes wait for a moment, and none is lost. The present leader then closes its clients' connections.",
      verb: "Fail over",
    },
  };
  const promotion = {
    make: () => post("/api/set/promote", { node }),
    outcome: `${node} is a voter`,
    question: {
      title: `Give ${node} a vote?`,
      consequence:
        "It will count towards the majority that each write waits for, and may be elected.",
      verb: "Promote",
    },
  };
  const removal = {
    make: () => post("/api/set/remove", { node }),
    outcome: `${node} has been removed`,
    question: {
      title: `Remove ${node}?`,
      consequence:
        "It stops serving its clients, and the set has one copy fewer. Its files stay, and it can be added again.",
      verb: "Remove",
    },
  };
  return h(
    "footer",
    { class: "row" },
    state === "follower" &&
      isVoter &&
      h(ChangeButton, { verb: "Fail over", subject: `to ${node}`, change: failover, reload }),
    state === "follower" &&
      !isVoter &&
      h(ChangeButton, { verb: "Promote", subject: node, change: promotion, reload }),
    h(ChangeButton, { verb: "Remove", subject: node, change: removal, isDangerous: true, reload }),
  );
}
