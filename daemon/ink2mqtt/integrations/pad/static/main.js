// Starts the page. Data runs one way:
//
//     daemon → store/ → views/ → a tap → request → daemon
//
// A view is a function of the store, and is called again after every change. No view changes what it shows of the
// daemon: it asks the daemon, and the change comes back like one that was made anywhere else.

import { connect } from "./store/connection.js";
import { followHistory } from "./store/navigation.js";
import { onChange, state } from "./store/store.js";
import { render } from "./views/dom.js";
import { currentView, frame } from "./views/frame.js";
import { ignoreDoubleTaps } from "./views/taps.js";

onChange(() => {
  Object.assign(document.body.dataset, { view: currentView(), state: state.link });
  document.title = state.session ? `${state.session.tablet} · ink2mqtt` : "ink2mqtt";
  render(document.body, frame());
});
followHistory();
ignoreDoubleTaps();
connect();
