import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/** Image processing: blurring, sharpening, a median filter, equalising and dithering, on packed pixels. */
public class PhotoFilters {
    static final int PHOTOS = 12;

    static final class Image {
        final int width;
        final int height;
        final int[] pixels;

        Image(int width, int height) {
            this.width = width;
            this.height = height;
            pixels = new int[width * height];
        }

        int get(int x, int y) {
            return pixels[clamp(y, height - 1) * width + clamp(x, width - 1)];
        }

        void set(int x, int y, int red, int green, int blue) {
            pixels[y * width + x] = clamp(red, 255) << 16 | clamp(green, 255) << 8 | clamp(blue, 255);
        }
    }

    static int clamp(int value, int most) {
        return value < 0 ? 0 : Math.min(value, most);
    }

    static int brightness(int pixel) {
        return (77 * (pixel >> 16) + 150 * (pixel >> 8 & 255) + 29 * (pixel & 255)) >> 8;
    }

    static Image convolve(Image source, float[][] kernel) {
        Image result = new Image(source.width, source.height);
        for (int y = 0; y < source.height; y++) {
            for (int x = 0; x < source.width; x++) {
                float red = 0;
                float green = 0;
                float blue = 0;
                for (int row = 0; row < kernel.length; row++) {
                    for (int column = 0; column < kernel[row].length; column++) {
                        int pixel = source.get(x + column - 1, y + row - 1);
                        red += kernel[row][column] * (pixel >> 16);
                        green += kernel[row][column] * (pixel >> 8 & 255);
                        blue += kernel[row][column] * (pixel & 255);
                    }
                }
                result.set(x, y, Math.round(red), Math.round(green), Math.round(blue));
            }
        }
        return result;
    }

    static Image median(Image source) {
        Image result = new Image(source.width, source.height);
        int[] window = new int[9];
        for (int at = 0; at < source.pixels.length; at++) {
            for (int i = 0; i < window.length; i++) {
                int pixel = source.get(at % source.width + i % 3 - 1, at / source.width + i / 3 - 1);
                int place = i;
                for (; place > 0 && brightness(window[place - 1]) > brightness(pixel); place--) {
                    window[place] = window[place - 1];
                }
                window[place] = pixel;
            }
            result.pixels[at] = window[4];
        }
        return result;
    }

    static Image equalise(Image source) {
        int[] darker = new int[256];
        for (int pixel : source.pixels) {
            darker[brightness(pixel)]++;
        }
        for (int level = 1; level < darker.length; level++) {
            darker[level] += darker[level - 1];
        }
        Image result = new Image(source.width, source.height);
        Arrays.setAll(result.pixels, at -> darker[brightness(source.pixels[at])] * 255 / source.pixels.length * 0x010101);
        return result;
    }

    static Image dither(Image source) {
        Image result = new Image(source.width, source.height);
        short[][] errors = new short[source.height + 1][source.width + 2];
        for (int y = 0; y < source.height; y++) {
            for (int x = 0; x < source.width; x++) {
                int wanted = brightness(source.get(x, y)) + errors[y][x + 1] / 16;
                int shown = wanted < 128 ? 0 : 255;
                result.set(x, y, shown, shown, shown);
                errors[y][x + 2] += (short) (7 * (wanted - shown));
                errors[y + 1][x] += (short) (3 * (wanted - shown));
                errors[y + 1][x + 1] += (short) (5 * (wanted - shown));
                errors[y + 1][x + 2] += (short) (wanted - shown);
            }
        }
        return result;
    }

    public static void main(String[] args) {
        float[][] blur = {{1 / 16f, 2 / 16f, 1 / 16f}, {2 / 16f, 4 / 16f, 2 / 16f}, {1 / 16f, 2 / 16f, 1 / 16f}};
        float[][] sharpen = {{0, -1, 0}, {-1, 5, -1}, {0, -1, 0}};
        List<UnaryOperator<Image>> filters = List.of(image -> convolve(image, blur), PhotoFilters::median,
            image -> convolve(image, sharpen), PhotoFilters::equalise, PhotoFilters::dither);
        int checksum = 0;
        for (int photo = 0; photo < PHOTOS; photo++) {
            Image image = new Image(480, 320);
            for (int y = 0; y < image.height; y++) {
                for (int x = 0; x < image.width; x++) {
                    image.set(x, y, (x * y + photo) % 251, (x ^ y) & 255, (x * x + y * y) / (300 + photo) & 255);
                }
            }
            for (UnaryOperator<Image> filter : filters) {
                image = filter.apply(image);
            }
            checksum = 31 * checksum + Arrays.hashCode(image.pixels);
        }
        System.out.println(checksum);
    }
}
