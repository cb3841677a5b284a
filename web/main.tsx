import "./style.css";
import "./shell/shell.css";
import { render } from "preact";
import { App } from "./shell/app.tsx";
import { fileSource, serverSource } from "./shell/source.ts";

const data = JSON.parse(document.getElementById("data")!.textContent!);
render(<App source={data ? fileSource(data) : serverSource()} />, document.getElementById("app")!);
