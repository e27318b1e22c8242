package dev.weir.cli.internal.run;

import dev.weir.Weir;
import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Words;
import dev.weir.formats.read.Inputs;
import java.time.ZoneId;
import java.util.OptionalLong;
import java.util.Timer;
import java.util.TimerTask;

/** A status line that appears on a terminal after one second, and shows the run's progress, rate and watermark. */
final class ProgressBar implements AutoCloseable {
    private static final long SECOND = 1_000_000_000L;
    private static final long FIRST_AFTER_MILLIS = 1_000;
    private static final long EVERY_MILLIS = 500;
    private static final int BAR = 10;
    /** A line that wrapped could not be erased. */
    private static final int WIDTH = 79;

    private final Timer timer = new Timer("weir-progress", true);
    private final Console console;
    private final Weir weir;
    private final CommandInputs input;
    private final Plan plan;
    private long lastEvents;
    private long lastNanos = System.nanoTime();
    private boolean closed;

    ProgressBar(Console console, Weir weir, CommandInputs input, Plan plan) {
        this.console = console;
        this.weir = weir;
        this.input = input;
        this.plan = plan;
        if (console.errIsTerminal()) {
            lastEvents = new Totals(weir.metrics(), plan).events();
            timer.schedule(new Redraw(), FIRST_AFTER_MILLIS, EVERY_MILLIS);
        }
    }

    static String line(Inputs.Progress progress, long events, long perSecond, OptionalLong watermark, ZoneId zone) {
        StringBuilder line = new StringBuilder();
        if (progress.bytesTotal() > 0) {
            int percent = (int) Math.min(100, 100.0 * progress.bytesDone() / progress.bytesTotal());
            int filled = percent * BAR / 100;
            line.append("█".repeat(filled)).append("░".repeat(BAR - filled));
            line.append(' ').append(percent).append('%');
        } else {
            line.append(Words.count(events, "event"));
        }
        line.append("  ").append(Words.number(perSecond)).append(" events/s");
        if (watermark.isPresent()) {
            long nanos = watermark.getAsLong();
            line.append("  watermark ").append(Words.time(nanos - nanos % SECOND, zone));
        }
        return line.substring(0, Math.min(line.length(), WIDTH));
    }

    private synchronized void draw() {
        if (closed) {
            return;
        }
        Totals figures = new Totals(weir.metrics(), plan);
        long now = System.nanoTime();
        long perSecond = Math.round((double) (figures.events() - lastEvents) * SECOND / Math.max(1, now - lastNanos));
        lastEvents = figures.events();
        lastNanos = now;
        console.status(line(input.progress(), figures.events(), perSecond, figures.watermark(), plan.zone()));
    }

    @Override
    public synchronized void close() {
        closed = true;
        timer.cancel();
        console.clearStatus();
    }

    private final class Redraw extends TimerTask {
        @Override
        public void run() {
            draw();
        }
    }
}
