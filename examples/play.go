// A guest plays a bot through a generated client. docs/sdks.md says how to run this.
package main

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"net/http"
	"os"

	"example/kings"
)

func must[T any](value T, _ *http.Response, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func freshKey() string {
	key := make([]byte, 16)
	if _, err := rand.Read(key); err != nil {
		panic(err)
	}
	return hex.EncodeToString(key)
}

func main() {
	config := kings.NewConfiguration()
	config.Servers = kings.ServerConfigurations{{URL: os.Args[1]}}
	api := kings.NewAPIClient(config)
	guest := must(api.UsersAPI.CreateGuest(context.Background()).Execute())
	me := context.WithValue(context.Background(), kings.ContextAccessToken, guest.Token)

	wanted := kings.GameRequest{
		Players:    []kings.PlayerRequest{{Name: kings.PtrString("Ada")}, {Bot: kings.BOTLEVEL_EASY.Ptr()}},
		MaxPlayers: kings.PtrInt32(2),
		AutoDeal:   kings.PtrBool(true),
	}
	game := must(api.GamesAPI.CreateGame(me).GameRequest(wanted).IdempotencyKey(freshKey()).Execute()).Game
	for game.Status == kings.GAMESTATUS_PLAYING {
		first := kings.MoveList{Moves: game.You.LegalMoves[:1]}
		game = must(api.MovesAPI.MakeMoves(me, game.Id).MoveList(first).IdempotencyKey(freshKey()).Execute()).Game
	}
	finished := must(api.UsersAPI.ListMyGames(me).Finished(true).Execute()).Games[0]
	fmt.Println("Winner:", finished.Players[finished.Winners[0]].Name)

	// Today's puzzle is solved with the line that an analysis finds.
	puzzle := must(api.PuzzlesAPI.GetDailyPuzzle(me).Execute())
	seen := kings.SeenPosition{Hand: puzzle.Hand}
	for _, pile := range puzzle.Piles {
		seen.Piles = append(seen.Piles, kings.GivenPile{Name: pile.Name, Cards: pile.Cards})
	}
	line := kings.PuzzleMoves{Moves: must(api.AnalysisAPI.AnalyzePosition(me).SeenPosition(seen).Execute()).BestMoves}
	fmt.Println("Puzzle:", must(api.PuzzlesAPI.TryPuzzle(me, puzzle.Id).PuzzleMoves(line).Execute()).Status)
	fmt.Println("Streak:", must(api.RecordsAPI.GetMe(me).Execute()).Puzzles.Streak)
}
