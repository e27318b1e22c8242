package dev.weir.internal.runtime;

import com.lmax.disruptor.BusySpinWaitStrategy;
import com.lmax.disruptor.EventPoller;
import com.lmax.disruptor.RingBuffer;
import dev.weir.internal.failure.Refusal;
import dev.weir.internal.watch.Taps;
import dev.weir.journal.JournalReader;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The records on their way to the queries, in order and without gaps. While the queries keep up, a writer hands each
 * record over as soon as it is journaled. Once the ring has been full, a query that runs dry reads on from the journal,
 * until the ring has caught up with the writers again.
 */
final class Ring {
    /** One record. */
    static final class Slot {
        private byte[] own = new byte[0];
        byte[] bytes = own;
        int length;
        long sequence;
        /** The {@link System#nanoTime} of its commit, which is finer than its stamp, or {@link Taps#UNTIMED}. */
        long offeredAt;
    }

    /** A longer record takes the one shared buffer, so that a few long ones do not leave every slot that large. */
    private static final int MAX_SLOT_BYTES = 256 << 10;
    /** Few enough to stay in the cache until they are read. */
    private static final int RECORDS_PER_REFILL = 16;

    private final RingBuffer<Slot> slots;
    private final @Nullable JournalReader reader;
    private final AtomicBoolean filling = new AtomicBoolean();
    private final AtomicLong filled;
    private final AtomicInteger watches = new AtomicInteger();
    private volatile long released;

    private long readerAt;
    private int slotBytes = 256;
    private byte[] shared = new byte[0];
    private long sharedSlot = -1;

    /** The next record is the one after {@code position}, which is where the reader stands, if there is a journal. */
    Ring(int size, long position, @Nullable JournalReader reader) {
        // Handlers poll and wait by themselves, so the wait strategy is never asked to.
        slots = RingBuffer.createMultiProducer(Slot::new, size, new BusySpinWaitStrategy());
        this.reader = reader;
        filled = new AtomicLong(position);
        released = position;
        readerAt = position;
    }

    /** As many slots as are wanted, or fewer if at their largest they would take over an eighth of the heap. */
    static int sizeWithinHeap(int wanted) {
        long affordable = Runtime.getRuntime().maxMemory() / 8 / MAX_SLOT_BYTES;
        return (int) Math.min(wanted, Long.highestOneBit(Math.max(2, affordable)));
    }

    EventPoller<Slot> newPoller() {
        EventPoller<Slot> poller = slots.newPoller();
        slots.addGatingSequences(poller.getSequence());
        return poller;
    }

    /** The last record that the queries may have. */
    long released() {
        return released;
    }

    void release(long sequence) {
        released = sequence;
    }

    /** Records are timed only while a watch is open. */
    void countWatches(int change) {
        watches.addAndGet(change);
    }

    /** Hands over a record, if it is the next one and there is room. */
    boolean offer(long sequence, byte[] bytes, int length) {
        if (filled.get() != sequence - 1 || !filling.compareAndSet(false, true)) {
            return false;
        }
        try {
            long now = watches.get() > 0 ? System.nanoTime() : Taps.UNTIMED;
            return filled.get() == sequence - 1 && publish(sequence, bytes, length, now);
        } finally {
            filling.lazySet(false);
        }
    }

    /** Reads some of the released records that the ring lacks from the journal, and returns how many. */
    int refill() {
        if (reader == null || filled.get() >= released || !filling.compareAndSet(false, true)) {
            return 0;
        }
        try {
            int count = 0;
            while (count < RECORDS_PER_REFILL && filled.get() < released && publishFrom(reader, filled.get() + 1)) {
                count++;
            }
            return count;
        } finally {
            filling.lazySet(false);
        }
    }

    private boolean publishFrom(JournalReader journal, long sequence) {
        if (readerAt != sequence) {
            if (readerAt != sequence - 1) {
                journal.skipTo(sequence);
            }
            if (!journal.next()) {
                throw new Refusal("the journal ends before record " + sequence + ", which was written to it");
            }
            readerAt = sequence;
        }
        return publish(sequence, journal.payload(), journal.length(), Taps.UNTIMED);
    }

    private boolean publish(long sequence, byte[] bytes, int length, long offeredAt) {
        boolean large = length > MAX_SLOT_BYTES;
        if (!slots.hasAvailableCapacity(1) || (large && slots.getMinimumGatingSequence() < sharedSlot)) {
            return false;
        }
        long index = slots.next();
        Slot slot = slots.get(index);
        byte[] buffer = large ? sharedBuffer(index, length) : ownBuffer(slot, length);
        System.arraycopy(bytes, 0, buffer, 0, length);
        if (slot.bytes != buffer) {
            slot.bytes = buffer;
        }
        slot.length = length;
        slot.sequence = sequence;
        slot.offeredAt = offeredAt;
        filled.lazySet(sequence);
        slots.publish(index);
        return true;
    }

    /** All slots grow to the longest record so far, so that growth is over one lap after the load is steady. */
    private byte[] ownBuffer(Slot slot, int length) {
        if (length > slotBytes) {
            slotBytes = Math.min(MAX_SLOT_BYTES, length + length / 2);
        }
        if (slot.own.length < slotBytes) {
            slot.own = new byte[slotBytes];
        }
        return slot.own;
    }

    private byte[] sharedBuffer(long index, int length) {
        sharedSlot = index;
        if (shared.length < length) {
            shared = new byte[length + length / 2];
        }
        return shared;
    }

    void close() {
        if (reader != null) {
            reader.close();
        }
    }
}
