package dev.weir.model;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Seeded choices. */
final class Dice {
    private final SplittableRandom random;

    Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    /** Both ends included. */
    int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    boolean oneIn(int times) {
        return random.nextInt(times) == 0;
    }

    <T> T pick(List<? extends T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    int pick(int... choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** That many different choices, in any order. */
    <T> List<T> pickSome(int count, List<? extends T> choices) {
        List<T> left = new ArrayList<>(choices);
        List<T> picked = new ArrayList<>();
        while (picked.size() < count) {
            picked.add(left.remove(random.nextInt(left.size())));
        }
        return picked;
    }
}
