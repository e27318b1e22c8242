package dev.weir.bench.common;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One event of Nexmark's auction site, which is a function of its number. Of each 50, one is a person, three are auctions and the
 * rest are bids. Texts are slices of one array that is made once, so that the generator costs an engine next to nothing.
 */
public final class NexmarkEvent {
    /** Each kind is a stream. */
    public enum Kind {
        PERSON("id name email card city state extra", "ITTTTTT"),
        AUCTION("id item description initial_bid reserve expires seller category extra", "ITTIIMIIT"),
        BID("auction bidder price channel url extra", "IIITTT");

        @SuppressWarnings("ImmutableEnumChecker")
        public final List<String> columns;

        /** A letter for each column: I for an integer, T for a text, and M for a time in milliseconds. */
        public final String types;

        Kind(String columns, String types) {
            this.columns = List.of(columns.split(" ", -1));
            this.types = types;
        }

        public String table() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static final long DELAY_MS = 4_000;
    public static final int SIDE_INPUT_ROWS = 10_000;

    private static final long START_MS = Instant.parse("2015-07-15T09:00:00Z").toEpochMilli();
    private static final int FIRST_ID = 1000;
    private static final int EVENTS_PER_100_AUCTIONS = 1666;
    private static final int HOT_CHANNELS = 4;

    private static final int CHANNELS = HOT_CHANNELS + 10_000;
    private static final String STATES = "AZCAIDORWAWY";

    // The array holds the states, then random letters, then each channel's name and URL.
    private static final int LETTERS_AT = STATES.length();
    private static final int LETTERS = 4096;
    private static final int CHANNELS_AT = LETTERS_AT + 2 * LETTERS;
    private static final int CHANNEL_BYTES = 96;

    // These lie apart, so that a query which reads no URL touches none.
    private static final byte[] NAME_LENGTHS = new byte[CHANNELS];
    private static final byte[] URL_LENGTHS = new byte[CHANNELS];

    /** Never changed. */
    @SuppressWarnings("MutablePublicArray")
    public static final byte[] TEXT = makeText();

    // A price is one of each of these, multiplied, and so spreads evenly over six orders of magnitude.
    private static final double[] COARSE = IntStream.range(0, 1024)
            .mapToDouble(step -> 100 * Math.pow(10, 6.0 * step / 1024))
            .toArray();
    private static final double[] FINE = IntStream.range(0, 1024)
            .mapToDouble(step -> Math.pow(10, 6.0 * step / (1 << 20)))
            .toArray();

    public Kind kind = Kind.BID;
    public long timeMs;

    // A column's value is at its index. For a text, that is its offset in TEXT, and its length.
    public final long[] numbers = new long[9];
    public final int[] lengths = new int[9];

    private final long eventsPerSecond;
    private long random;

    public NexmarkEvent(long eventsPerSecond) {
        this.eventsPerSecond = eventsPerSecond;
    }

    public void become(long number) {
        random = number * 16;
        timeMs = START_MS + number * 1000 / eventsPerSecond;
        long lastPerson = number / 50;
        long place = number % 50;
        long lastAuction = 3 * lastPerson + Math.min(place, 3) - 1;
        if (place == 0) {
            becomePerson(lastPerson);
        } else if (place <= 3) {
            becomeAuction(lastAuction, lastPerson);
        } else {
            becomeBid(lastAuction, lastPerson);
        }
    }

    private void becomePerson(long id) {
        kind = Kind.PERSON;
        numbers[0] = FIRST_ID + id;
        setLetters(1, 8, 14);
        setLetters(2, 16, 22);
        setLetters(3, 19, 19);
        setText(4, LETTERS_AT + 8 * below(10), 8);
        setText(5, 2 * below(STATES.length() / 2), 2);
        // This pads a person to 200 bytes on average.
        setLetters(6, 110, 160);
    }

    private void becomeAuction(long id, long lastPerson) {
        kind = Kind.AUCTION;
        numbers[0] = FIRST_ID + id;
        setLetters(1, 8, 20);
        setLetters(2, 20, 100);
        numbers[3] = price();
        numbers[4] = numbers[3] + price();
        numbers[5] = timeMs + 1 + below(Math.max(1, 2 * EVENTS_PER_100_AUCTIONS * 1000 / eventsPerSecond));
        numbers[6] = FIRST_ID + (below(4) > 0 ? lastPerson / 100 * 100 : recent(lastPerson, 1000));
        numbers[7] = 10L + below(5);
        // This pads an auction to 500 bytes on average.
        setLetters(8, 300, 450);
    }

    private void becomeBid(long lastAuction, long lastPerson) {
        kind = Kind.BID;
        numbers[0] = FIRST_ID + (below(2) > 0 ? lastAuction / 100 * 100 : recent(lastAuction, 100));
        // Nexmark's own generator adds the first id to a bidder twice.
        numbers[1] = 2 * FIRST_ID + (below(4) > 0 ? lastPerson / 100 * 100 + 1 : recent(lastPerson, 1000));
        numbers[2] = price();
        int channel = below(2) > 0 ? below(HOT_CHANNELS) : HOT_CHANNELS + below(CHANNELS - HOT_CHANNELS);
        int at = CHANNELS_AT + channel * CHANNEL_BYTES;
        setText(3, at, NAME_LENGTHS[channel]);
        setText(4, at + NAME_LENGTHS[channel], URL_LENGTHS[channel]);
        // This pads a bid to 100 bytes on average, without its channel and URL.
        setLetters(5, 55, 81);
    }

    /** One of the last ids, or of the next ten. */
    private long recent(long last, int count) {
        long first = Math.max(0, last + 1 - count);
        return first + below(last + 11 - first);
    }

    private long price() {
        int step = below(1 << 20);
        return Math.round(COARSE[step >> 10] * FINE[step & 1023]);
    }

    private void setLetters(int column, int shortest, int longest) {
        int choice = below((long) LETTERS * (longest - shortest + 1));
        setText(column, LETTERS_AT + choice % LETTERS, shortest + choice / LETTERS);
    }

    private void setText(int column, int offset, int length) {
        numbers[column] = offset;
        lengths[column] = length;
    }

    private int below(long bound) {
        return (int) (((Generator.splitmix64(random++) >>> 32) * bound) >>> 32);
    }

    private static String url(int channel) {
        Random random = new Random(channel);
        String path = Stream.generate(() -> letters(random, 3, 5)).limit(3).collect(Collectors.joining("/"));
        boolean hasId = channel >= HOT_CHANNELS && random.nextInt(10) > 0;
        return "https://www.nexmark.example/" + path + "/item.htm?query=1" + (hasId ? "&channel_id=" + channel : "");
    }

    private static byte[] makeText() {
        ByteBuffer text = ByteBuffer.allocate(CHANNELS_AT + CHANNELS * CHANNEL_BYTES);
        text.put((STATES + letters(new Random(1), 2 * LETTERS, 2 * LETTERS)).getBytes(StandardCharsets.UTF_8));
        for (int channel = 0; channel < CHANNELS; channel++) {
            String name = channel < HOT_CHANNELS
                    ? List.of("Google", "Facebook", "Baidu", "Apple").get(channel)
                    : "channel-" + channel;
            String url = url(channel);
            NAME_LENGTHS[channel] = (byte) name.length();
            URL_LENGTHS[channel] = (byte) url.length();
            text.position(CHANNELS_AT + channel * CHANNEL_BYTES).put((name + url).getBytes(StandardCharsets.UTF_8));
        }
        return text.array();
    }

    private static String letters(Random random, int shortest, int longest) {
        return random.ints(random.nextInt(shortest, longest + 1), 'a', 'z' + 1)
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
    }
}
