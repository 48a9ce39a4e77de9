package main

//swath:kernel
func fall(vel *vec, dt float32) {
	vel.Y -= dt
}

//swath:kernel
func move(pos, vel *vec, dt float32) {
	pos.X += vel.X * dt
	pos.Y += vel.Y * dt
}
