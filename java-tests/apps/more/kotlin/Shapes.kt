import kotlin.reflect.full.memberProperties

sealed class Shape
data class Circle(val radius: Double) : Shape()
data class Box(val width: Int, val height: Int) : Shape()

val Shape.area: Double
    get() = when (this) {
        is Circle -> Math.PI * radius * radius
        is Box -> width.toDouble() * height
    }

inline fun <reified T> List<Any>.count() = filterIsInstance<T>().size

fun main() {
    val shapes by lazy { listOf(Circle(1.5), Box(2, 3), Box(1, 1).copy(height = 9)) }
    println(shapes.sortedBy { it.area }.joinToString { "$it=%.2f".format(it.area) })
    println(shapes.count<Box>())
    val powers = sequence {
        var power = 1L
        while (true) yield(power.also { power *= 3 })
    }
    println(powers.take(12).toList())
    println(Box::class.memberProperties.map { it.name to it.get(Box(4, 5)) })
}
