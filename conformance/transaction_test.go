package conformance

import (
	"errors"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/txn"
)

type account struct {
	ID    store.Entity `swath:"id"`
	Coins int          `swath:"t.coins"`
}

type bank struct {
	Accounts []account `swath:"entities"`
	Payments []int     `swath:"t.payments"` // how many there have been, in a slice
}

type payment struct {
	From, To store.Entity
	Coins    int
}

func coinsOf(w *store.World) store.Component[int] { return store.Register[int](w, "t.coins") }

func paymentsOf(w *store.World) store.Resource[[]int] {
	return store.RegisterResource[[]int](w, "t.payments", nil)
}

// pay writes before it checks, and so relies on the rollback.
func pay(w *store.World, p payment) error {
	coins, payments := coinsOf(w), paymentsOf(w)
	payments.Set([]int{payments.Get()[0] + 1})
	*coins.Ptr(p.To) += p.Coins
	*coins.Ptr(p.From) -= p.Coins
	if *coins.Ptr(p.From) < 0 {
		return errors.New("too poor")
	}
	return nil
}

func paySpec(b bank, p payment) bank {
	from, to := &b.Accounts[p.From-1], &b.Accounts[p.To-1]
	if from.Coins >= p.Coins {
		from.Coins -= p.Coins
		to.Coins += p.Coins
		b.Payments[0]++
	}
	return b
}

// banking returns a suite of the transaction "t.pay" and a system that does nothing.
func banking(body func(*store.World, payment) error, observers ...func(store.View, txn.Commit)) Suite[bank, payment] {
	before := bank{[]account{{1, 10}, {2, 0}}, []int{0}}
	return Suite[bank, payment]{
		Build: building(system("idle", moving(harmless))),
		Transactions: func(w *store.World) map[string]func(payment) error {
			coinsOf(w)
			paymentsOf(w)
			m := txn.New(w, txn.Options{})
			for _, observer := range observers {
				m.OnCommit(observer)
			}
			t := txn.Register(m, "t.pay", body)
			return map[string]func(payment) error{t.Name(): t.Run}
		},
		Specs: map[string]func(bank, payment) bank{"t.pay": paySpec, "idle": func(b bank, _ payment) bank { return b }},
		Cases: []Case[bank, payment]{
			{Name: "paid", Before: before, Args: payment{1, 2, 3}, NoOp: true},
			{Name: "refused", Before: before, Args: payment{1, 2, 11}},
			{Name: "all", Before: before, Args: payment{1, 2, 10}, System: "t.pay", After: &bank{[]account{{1, 0}, {2, 10}}, []int{1}}},
		},
	}
}

func TestARightTransactionPasses(t *testing.T) {
	Test(t, banking(pay))

	alone := banking(pay)
	alone.Build = building()
	delete(alone.Specs, "idle")
	Test(t, alone)
}

func TestAWrongTransactionIsCaught(t *testing.T) {
	for name, c := range map[string]struct {
		body func(*store.World, payment) error
		want []string
	}{
		"pays too little": {
			func(w *store.World, p payment) error { p.Coins--; return pay(w, p) },
			[]string{
				`FAIL /suite/paid/transaction/t.pay: transaction "t.pay" differs from its spec`, "Accounts[0].Coins: got 8, want 7",
				`transaction "t.pay" does not give After`,
			},
		},
		"does not refuse": {
			func(w *store.World, p payment) error { _ = pay(w, p); return nil },
			[]string{"FAIL /suite/refused/transaction/t.pay", "got -1, want"},
		},
		"refuses": {
			func(*store.World, payment) error { return errors.New("closed") },
			[]string{`transaction "t.pay", which failed (txn: t.pay: closed), differs from its spec`},
		},
		"escapes the rollback": {
			func(w *store.World, p payment) error { paymentsOf(w).Get()[0] = 7; return pay(w, p) },
			[]string{"which failed (txn: t.pay: too poor), left changes behind", "Payments[0]: got 7, want 0"},
		},
		"panics": {
			func(*store.World, payment) error { panic("boom") },
			[]string{"FAIL /suite/paid/transaction/t.pay: panic: boom"},
		},
	} {
		t.Run(name, func(t *testing.T) { wantLog(t, record(t, banking(c.body)), c.want...) })
	}
	observed := banking(pay, func(store.View, txn.Commit) { panic("boom") })
	wantLog(t, record(t, observed), `FAIL /suite/paid/transaction/t.pay: transaction "t.pay": `, "boom")
}

func TestTransactionsAndSpecsMustCorrespond(t *testing.T) {
	for want, change := range map[string]func(*Suite[bank, payment]){
		`transaction "t.pay" has no spec`:               func(s *Suite[bank, payment]) { delete(s.Specs, "t.pay") },
		`did you mean "t.pay"`:                          func(s *Suite[bank, payment]) { s.Specs["t.pai"] = paySpec },
		`is for modelled systems, names "t.pay"`:        func(s *Suite[bank, payment]) { s.NoAllocs = []string{"t.pay"} },
		`"t.pay" names both a system and a transaction`: func(s *Suite[bank, payment]) { s.Build = building(system("t.pay", moving(harmless))) },
	} {
		s := banking(pay)
		change(&s)
		wantLog(t, record(t, s), "FAIL", want)
	}

	s := banking(func(*store.World, payment) error { panic("it ran") })
	delete(s.Specs, "t.pay")
	s.Unmodelled, s.Cases = map[string]string{"t.pay": "it needs a bank"}, s.Cases[:1]
	log := record(t, s)
	wantLog(t, log, "SKIP /suite/unmodelled/t.pay")
	if strings.Contains(log, "FAIL") {
		t.Error(log)
	}
}
