package dev.weir.compatibility;

import dev.weir.Weir;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Writes the archives and transcripts. Only the release may run it: the README beside them says how. */
final class SampleMaker {
    private SampleMaker() {}

    /** Takes an empty directory to work in. */
    public static void main(String[] args) throws IOException {
        for (Sample sample : Sample.values()) {
            Files.createDirectories(sample.folder());
            Path scratch = Path.of(args[0], sample.name());
            run(sample, Stored.STOPPED_TRIMMED, Stored.KILLED_TRIMMED, scratch.resolve("trimmed"));
            for (Transcript transcript : run(sample, Stored.STOPPED, Stored.KILLED, scratch.resolve("whole"))) {
                transcript.write(sample);
            }
        }
    }

    private static List<Transcript> run(Sample sample, Stored stopped, Stored killed, Path state) throws IOException {
        Feed feed = sample.feedFrom(0);
        List<Transcript> transcripts = Transcript.blank(sample);
        Weir.Builder engine =
                sample.engine(feed).onWarning(warning -> {}).journal(state).retainBytes(stopped.retainBytes());
        transcripts.forEach(transcript -> transcript.attach(engine, true));
        mark(Moment.START, transcripts);
        // Each run starts a journal file, and retention deletes whole files.
        for (Moment stop : List.of(Moment.FIRST_STOP, Moment.SECOND_STOP, Moment.LAST_STOP)) {
            try (Weir weir = engine.start()) {
                feed.sendUpTo(stop.events, weir);
            }
            mark(stop, transcripts);
        }
        stopped.pack(sample, state);
        try (Weir weir = engine.start()) {
            feed.sendUpTo(Moment.KILL.events, weir);
            mark(Moment.KILL, transcripts);
            // The engine has no threads, so its files are now just what a kill would leave.
            killed.pack(sample, state);
            feed.sendUpTo(Moment.END.events, weir);
            weir.end();
            mark(Moment.END, transcripts);
            transcripts.forEach(transcript -> transcript.count(weir.metrics()));
        }
        return transcripts;
    }

    private static void mark(Moment moment, List<Transcript> transcripts) {
        for (Transcript transcript : transcripts) {
            transcript.rows.mark(moment);
            transcript.rejects.mark(moment);
        }
    }
}
