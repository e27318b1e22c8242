package dev.weir.internal.replication;

import dev.weir.internal.failure.Refusal;
import dev.weir.internal.value.ByteInput;
import dev.weir.internal.value.ByteOutput;
import dev.weir.journal.JournalException;
import dev.weir.journal.Store;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The primary's side of the protocol. It opens a session, feeds it, and opens another when that breaks. For one thread at a time. */
public final class Sender {
    /** What the sender needs from the primary's engine. */
    public interface Primary {
        /** The last record that may be sent. */
        long available();

        /** A record whose rows every sink is known to have. A promoted standby need not give the rows up to it again. */
        long delivered();

        /** How many snapshots the engine has stored since it started. */
        long snapshotsTaken();

        void warn(String message);
    }

    static final long HEARTBEAT_NANOS = 100_000_000;
    static final long SILENCE_NANOS = 3_000_000_000L;

    private static final long HELLO_NANOS = 20_000_000;
    private static final long LULL_NANOS = 1_000_000_000;
    private static final int MESSAGES_PER_STEP = 8;
    private static final String SILENT = "it does not answer";

    private final Store store;
    private final Terms terms;
    private final Channel channel;
    private final LinkEnvironment environment;
    private final Primary primary;
    private final ByteOutput message = new ByteOutput(Channel.MAX_MESSAGE_BYTES);

    private long session;
    private long challenge;
    private @Nullable SessionFeed feed;
    private long messageNumber;

    /** Whether {@link #message} is a data message for which the link has had no room. */
    private boolean isUnsent;

    private long steppedAt;
    private long sentAt;
    private long sentRecordAt;
    private long heardAt;
    private boolean hasAnswer;
    private boolean isWhole;
    private @Nullable String warnedOf;

    private volatile @Nullable String trouble = SILENT;
    private volatile long position;
    private volatile long secured;

    public Sender(Store store, Terms terms, Channel channel, LinkEnvironment environment, Primary primary) {
        this.store = store;
        this.terms = terms;
        this.channel = channel;
        this.environment = environment;
        this.primary = primary;
        steppedAt = environment.nanoTime().getAsLong();
        heardAt = steppedAt;
        endSession();
    }

    /** The last record that the standby is known to have. Any thread may call this and the next three methods. */
    public long position() {
        return position;
    }

    /** The last record that the standby has acknowledged after finishing its first copy. A failover keeps the records up to it. */
    public long secured() {
        return secured;
    }

    public @Nullable String trouble() {
        return trouble;
    }

    public long term() {
        return terms.term();
    }

    /** Whether a standby has ever accepted or refused this primary. */
    public boolean hasAnswer() {
        return hasAnswer;
    }

    /** Whether the standby could be promoted, and every record is on its way. */
    public boolean hasCaughtUp() {
        return feed != null && isWhole && feed.sent() >= primary.available();
    }

    /** Does what can be done without waiting, and returns whether there was anything. */
    public boolean step() {
        long now = environment.nanoTime().getAsLong();
        // If this side has not been listening for a while, the silence does not show that the standby is lost.
        heardAt = now - steppedAt > SILENCE_NANOS / 2 ? now : heardAt;
        steppedAt = now;
        boolean worked = false;
        SessionFeed current = feed;
        if (current != null) {
            worked = sendData(current, now);
        } else if (now - sentAt >= HELLO_NANOS) {
            sayHello(now);
        }
        for (Channel.Arrival arrival; (arrival = channel.receive()) != Channel.Arrival.NOTHING; worked = true) {
            if (arrival == Channel.Arrival.SOUND && channel.session == session) {
                heardAt = now;
                onMessage();
            }
        }
        if (now - heardAt > SILENCE_NANOS) {
            heardAt = now;
            endSession();
            setTrouble(SILENT);
        }
        return worked;
    }

    private void sayHello(long now) {
        Channel.begin(message, Channel.Kind.HELLO, session).putWord(challenge);
        message.putWord(store.journal().firstSequence());
        message.putWord(store.journal().lastSequence());
        terms.write(message);
        channel.send(channel.seal(message));
        sentAt = now;
    }

    private void onMessage() {
        ByteInput body = channel.body;
        switch (channel.kind) {
            case ACK -> {
                position = Math.max(position, body.getWord());
                isWhole = body.getByte() == 1;
                secured = isWhole ? Math.max(secured, position) : secured;
            }
            case CHALLENGE -> {
                challenge = body.getWord();
                endSession();
            }
            case ACCEPT -> beginSession(body);
            case REFUSE -> onRefusal(body.getWord(), body.getText());
            case WRONG_SECRET -> onRefusal(0, "it has another secret");
            case HELLO, DATA -> {}
        }
    }

    private void onRefusal(long standbysTerm, String reason) {
        hasAnswer = true;
        if (standbysTerm > terms.term()) {
            throw new Refusal(
                    "this primary is of term " + terms.term() + ", and its standby knows of term " + standbysTerm
                            + ", so another has been promoted; let this directory follow that one (Standby.start, `weir standby`)");
        }
        setTrouble(reason);
    }

    private void beginSession(ByteInput body) {
        long last = body.getWord();
        if (feed != null || isGone(last + 1)) {
            session = feed == null ? environment.random().nextLong() : session;
            return;
        }
        Set<SnapshotId> held = new HashSet<>();
        for (int left = body.getCount(); left > 0; left--) {
            held.add(SnapshotId.read(body));
        }
        position = last;
        feed = new SessionFeed(store, environment, held, last);
        hasAnswer = true;
        trouble = null;
        if (warnedOf != null) {
            warnedOf = null;
            primary.warn("the standby is back, and follows from record " + (last + 1));
        }
    }

    private boolean isGone(long sequence) {
        return sequence < store.journal().firstSequence();
    }

    private boolean sendData(SessionFeed from, long now) {
        from.files.look(now, from.appendable(), primary.snapshotsTaken(), !isWhole || now - sentRecordAt > LULL_NANOS);
        for (int count = 0; count < MESSAGES_PER_STEP; count++) {
            if (!(isUnsent || tryToCompose(from, now))) {
                return count > 0;
            }
            isUnsent = !channel.send(message);
            if (isUnsent) {
                return count > 0;
            }
            sentAt = now;
        }
        return true;
    }

    /** Builds the next data message, and returns false if there is nothing to send. A message with no item is a heartbeat. */
    private boolean tryToCompose(SessionFeed from, long now) {
        long available = primary.available();
        boolean isBeatDue = now - sentAt >= HEARTBEAT_NANOS;
        if (from.sent() >= available && from.files.isEmpty() && !isBeatDue) {
            return false;
        }
        Channel.begin(message, Channel.Kind.DATA, session).putWord(messageNumber);
        message.putWord(store.journal().firstSequence());
        message.putWord(available);
        message.putWord(primary.delivered());
        int empty = message.length;
        long before = from.sent();
        try {
            // Snapshots get a turn now and then, since a standby that never catches up still needs them.
            from.fill(message, available, messageNumber % MESSAGES_PER_STEP == 0 && available - before > 1);
        } catch (JournalException e) {
            if (!isGone(from.sent() + 1)) {
                throw e;
            }
            endSession();
            return false;
        }
        sentRecordAt = from.sent() > before ? now : sentRecordAt;
        if (message.length == empty && !isBeatDue) {
            return false;
        }
        messageNumber++;
        channel.seal(message);
        return true;
    }

    private void setTrouble(String reason) {
        trouble = reason;
        if (!reason.equals(warnedOf)) {
            warnedOf = reason;
            primary.warn("the standby is not following, as " + reason);
        }
    }

    private void endSession() {
        close();
        session = environment.random().nextLong();
        messageNumber = 0;
        isUnsent = false;
        isWhole = false;
        sentAt = steppedAt - HELLO_NANOS;
    }

    public void close() {
        SessionFeed last = feed;
        feed = null;
        if (last != null) {
            last.close();
        }
    }
}
