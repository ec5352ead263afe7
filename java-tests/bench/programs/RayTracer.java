import java.util.List;

/** Floating-point arithmetic on small immutable objects. */
public class RayTracer {
    static final int SIZE = 1500;

    record Vec(double x, double y, double z) {
        Vec plus(Vec o) { return new Vec(x + o.x, y + o.y, z + o.z); }
        Vec minus(Vec o) { return new Vec(x - o.x, y - o.y, z - o.z); }
        Vec times(double k) { return new Vec(x * k, y * k, z * k); }
        double dot(Vec o) { return x * o.x + y * o.y + z * o.z; }
        Vec unit() { return times(1 / Math.sqrt(dot(this))); }
    }

    record Sphere(Vec centre, double radius) {
        double distance(Vec origin, Vec direction) {
            Vec toCentre = centre.minus(origin);
            double along = toCentre.dot(direction);
            double square = radius * radius - toCentre.dot(toCentre) + along * along;
            return square < 0 ? -1 : along - Math.sqrt(square);
        }
    }

    static final Vec LIGHT = new Vec(1, 2, -1).unit();
    static final List<Sphere> SCENE = List.of(
            new Sphere(new Vec(0, -101, 4), 100), new Sphere(new Vec(0, 0, 4), 1), new Sphere(new Vec(2, 0, 5), 1),
            new Sphere(new Vec(-2, 1, 5), 1.2));

    static double brightness(Vec origin, Vec direction, int bounces) {
        Sphere nearest = null;
        double least = Double.MAX_VALUE;
        for (Sphere sphere : SCENE) {
            double distance = sphere.distance(origin, direction);
            if (distance > 1e-6 && distance < least) {
                least = distance;
                nearest = sphere;
            }
        }
        if (nearest == null || bounces == 0) {
            return 0.2;
        }
        Vec point = origin.plus(direction.times(least));
        Vec normal = point.minus(nearest.centre()).unit();
        Vec reflected = direction.minus(normal.times(2 * direction.dot(normal)));
        return 0.6 * Math.max(0, normal.dot(LIGHT)) + 0.4 * brightness(point, reflected, bounces - 1);
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int y = 0; y < SIZE; y++) {
            for (int x = 0; x < 200; x++) {
                sum += Math.round(255 * brightness(new Vec(0, 0, 0), new Vec(x / 200.0 - 0.5, 0.5 - (double) y / SIZE,
                        0.8).unit(), 4));
            }
        }
        System.out.println(sum);
    }
}
