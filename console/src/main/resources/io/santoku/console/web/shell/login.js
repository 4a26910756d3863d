import { h } from "preact";
import { useState } from "preact/hooks";
import { loginReason, post, restartWith } from "../core/api.js";
import { Button, Field, Form } from "../ui/controls.js";

export function Brand() {
  return h("div", { class: "brand" }, h("img", { src: "logo.svg", alt: "" }), "Santoku");
}

export function Login() {
  const [user, setUser] = useState("default");
  const [password, setPassword] = useState("");
  const reason = loginReason.use();
  async function logIn() {
    restartWith((await post("/api/login", { user, password })).token);
  }
  return h(
    "main",
    { class: "login card" },
    h(Brand, null),
    reason === "ended" && h("p", { class: "notice warning" }, "Your login has ended."),
    h(
      Form,
      { action: logIn, submit: "Log in" },
      h(Field, { label: "User", value: user, set: setUser, autocomplete: "username" }),
      h(Field, {
        label: "Password",
        value: password,
        set: setPassword,
        type: "password",
        autocomplete: "current-password",
        autofocus: true,
      }),
      reason === "wanted" &&
        h(Button, { action: () => loginReason.set(null), look: "quiet" }, "Cancel"),
    ),
  );
}
