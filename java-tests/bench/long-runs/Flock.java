import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** A simulation with small objects: birds that steer by their neighbours, with immutable vectors. */
public class Flock {
    static final int STEPS = 340;
    static final int CELLS = 20;
    static final double SIGHT = 10;
    static final double SIDE = CELLS * SIGHT;

    record Vector(double x, double y) {
        static final Vector ZERO = new Vector(0, 0);

        Vector plus(Vector other) {
            return new Vector(x + other.x, y + other.y);
        }

        Vector minus(Vector other) {
            return new Vector(x - other.x, y - other.y);
        }

        Vector times(double factor) {
            return new Vector(x * factor, y * factor);
        }

        double length() {
            return Math.sqrt(x * x + y * y);
        }

        Vector atMost(double limit) {
            double length = length();
            return length > limit ? times(limit / length) : this;
        }
    }

    record Bird(Vector position, Vector velocity) {}

    interface Rule {
        Vector steer(Bird bird, List<Bird> neighbours);
    }

    static final class Cohesion implements Rule {
        @Override
        public Vector steer(Bird bird, List<Bird> neighbours) {
            Vector sum = Vector.ZERO;
            for (Bird other : neighbours) {
                sum = sum.plus(other.position);
            }
            return sum.times(1.0 / neighbours.size()).minus(bird.position).times(0.01);
        }
    }

    static final class Alignment implements Rule {
        @Override
        public Vector steer(Bird bird, List<Bird> neighbours) {
            Vector sum = Vector.ZERO;
            for (Bird other : neighbours) {
                sum = sum.plus(other.velocity.minus(bird.velocity));
            }
            return sum.times(0.05 / neighbours.size());
        }
    }

    static final class Separation implements Rule {
        @Override
        public Vector steer(Bird bird, List<Bird> neighbours) {
            Vector push = Vector.ZERO;
            for (Bird other : neighbours) {
                Vector away = bird.position.minus(other.position);
                double distance = away.length();
                push = push.plus(away.times(0.2 / (0.1 + distance * distance)));
            }
            return push;
        }
    }

    static final List<Rule> RULES = List.of(new Cohesion(), new Alignment(), new Separation());

    static double wrap(double coordinate) {
        return coordinate - SIDE * Math.floor(coordinate / SIDE);
    }

    static int cell(Vector position, int right, int down) {
        int column = Math.floorMod((int) (position.x / SIGHT) + right, CELLS);
        return Math.floorMod((int) (position.y / SIGHT) + down, CELLS) * CELLS + column;
    }

    static List<Bird> step(List<Bird> birds) {
        List<List<Bird>> grid = new ArrayList<>();
        for (int i = 0; i < CELLS * CELLS; i++) {
            grid.add(new ArrayList<>());
        }
        birds.forEach(bird -> grid.get(cell(bird.position, 0, 0)).add(bird));
        List<Bird> moved = new ArrayList<>();
        for (Bird bird : birds) {
            List<Bird> neighbours = new ArrayList<>();
            for (int near = 0; near < 9; near++) {
                for (Bird other : grid.get(cell(bird.position, near % 3 - 1, near / 3 - 1))) {
                    if (other != bird && other.position.minus(bird.position).length() < SIGHT) {
                        neighbours.add(other);
                    }
                }
            }
            Vector velocity = bird.velocity;
            for (Rule rule : neighbours.isEmpty() ? List.<Rule>of() : RULES) {
                velocity = velocity.plus(rule.steer(bird, neighbours)).atMost(2);
            }
            Vector position = bird.position.plus(velocity);
            moved.add(new Bird(new Vector(wrap(position.x), wrap(position.y)), velocity));
        }
        return moved;
    }

    public static void main(String[] args) {
        Random random = new Random(8);
        List<Bird> birds = new ArrayList<>();
        for (int i = 0; i < 1500; i++) {
            Vector position = new Vector(random.nextDouble() * SIDE, random.nextDouble() * SIDE);
            birds.add(new Bird(position, new Vector(random.nextDouble() - 0.5, random.nextDouble() - 0.5)));
        }
        for (int i = 0; i < STEPS; i++) {
            birds = step(birds);
        }
        Vector heading = birds.stream().map(Bird::velocity).reduce(Vector.ZERO, Vector::plus);
        System.out.println(String.format(Locale.ROOT, "%.6f %.6f", heading.x, heading.y));
    }
}
