package dev.weir.panel;

/** What a panel shows: the user's engine, or the demo's latest. */
interface Stage {
    Board board();

    void close();
}
