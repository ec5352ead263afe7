import scala.concurrent.{Await, Future}
import scala.concurrent.ExecutionContext.Implicits.global
import scala.concurrent.duration._

sealed trait Term
case class Number(value: BigInt) extends Term
case object X extends Term
case class Sum(left: Term, right: Term) extends Term
case class Times(left: Term, right: Term) extends Term

object Algebra {
  def derive(term: Term): Term = term match {
    case Number(_) => Number(0)
    case X => Number(1)
    case Sum(a, b) => Sum(derive(a), derive(b))
    case Times(a, b) => Sum(Times(derive(a), b), Times(a, derive(b)))
  }

  lazy val fibonacci: Stream[BigInt] = BigInt(0) #:: fibonacci.scanLeft(BigInt(1))(_ + _)

  def main(args: Array[String]): Unit = {
    println(derive(Times(X, Sum(X, Number(3)))))
    println(fibonacci(200))
    println((1 to 1000).par.map(n => n * n).sum)
    println(Await.result(Future.traverse(List(1, 2, 3))(n => Future(f"${n / 7.0}%.3f")), 1.minute))
    val structural: { def length(): Int } = "reflective"
    println(structural.length())
  }
}
